package dev.watermarkpolicy.node;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.watermarkpolicy.harness.LiveTraffic;
import dev.watermarkpolicy.harness.PrintedWindows;
import dev.watermarkpolicy.harness.Topic;
import dev.watermarkpolicy.harness.Window;
import dev.watermarkpolicy.harness.WindowCounts;
import dev.watermarkpolicy.kit.Project;
import dev.watermarkpolicy.kit.Unchecked;
import dev.watermarkpolicy.kit.Wait;
import dev.watermarkpolicy.standin.Example;
import dev.watermarkpolicy.standin.Manifests;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/**
 * A file of {@code examples/} in a namespace of its own, with a topic of four partitions. Only what
 * the node needs is changed: the image, the version that Apache's operator knows, storage and
 * sizes.
 */
final class ExampleJob {
  final Topic topic;
  final String name;
  final String namespace;
  final ObjectNode deployment;
  final ObjectNode policy;
  private final Node node;

  ExampleJob(Node node, String namespace, String file) {
    this.node = node;
    this.namespace = namespace;
    topic = node.kafka.topic(namespace, 4);
    Example example = Example.named(file);
    policy = example.policy();
    deployment = example.deployment(Node.BROKER, topic.name());
    name = Manifests.name(deployment);
    fitToNode(deployment.withObject("/spec"));
    create("{apiVersion: v1, kind: Namespace, metadata: {name: %s}}".formatted(namespace));
    create("{apiVersion: v1, kind: ServiceAccount, metadata: {name: flink}}");
    create(
        """
        {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: flink},
         roleRef: {kind: ClusterRole, name: cluster-admin}, subjects: [{kind: ServiceAccount, name: flink}]}""");
  }

  private void fitToNode(ObjectNode spec) {
    spec.put("image", Node.REGISTRY + "/example-jobs:" + Project.version())
        .put("flinkVersion", "v1_18");
    spec.withObject("/flinkConfiguration")
        .put("execution.checkpointing.interval", "5s")
        .put("state.checkpoints.dir", "file:///flink-data/checkpoints")
        .put("state.savepoints.dir", "file:///flink-data/savepoints")
        .put("metrics.fetcher.update-interval", "3000")
        .put("heartbeat.timeout", "180000")
        .put("pekko.ask.timeout", "120s")
        .put("kubernetes.jobmanager.cpu.limit-factor", "20")
        .put("kubernetes.taskmanager.cpu.limit-factor", "20");
    Stream.of("/jobManager/resource", "/taskManager/resource")
        .forEach(it -> spec.withObject(it).put("cpu", 0.1).put("memory", "1200m"));
    Path data = Project.newDirectory("flink-data");
    Unchecked.run(
        () -> Files.setPosixFilePermissions(data, PosixFilePermissions.fromString("rwxrwxrwx")));
    ObjectNode volume = spec.withObject("/podTemplate/spec/volumes/0");
    volume.remove("persistentVolumeClaim");
    volume.putObject("hostPath").put("path", data.toString());
  }

  void create(Object resource) {
    Object json = resource instanceof String yaml ? Manifests.parse(yaml) : resource;
    node.client.resource(json.toString()).inNamespace(namespace).create();
  }

  /** Creates the policy and then the job, and starts traffic on all partitions but the last. */
  LiveTraffic startWithPolicy() {
    createPolicy("{}");
    create(deployment);
    awaitRunning();
    return topic.flow(0, 1, 2);
  }

  void createPolicy(String changes) {
    policy.withObject("/spec").setAll(Manifests.parse(changes));
    create(policy);
  }

  /** Edits the policy, and waits until the job reports the new value. */
  void changeIdleTimeout() {
    Node.merge(named("WatermarkPolicy", name), "spec: {watermark: {idleTimeout: 6s}}");
    await(
        "the new timeout",
        () -> status().at("/targets/0/sources/0/idleTimeout").asText().equals("6s"));
  }

  Resource<GenericKubernetesResource> named(String kind, String resource) {
    boolean flinks = kind.startsWith("Flink");
    var type =
        new ResourceDefinitionContext.Builder()
            .withGroup(flinks ? "flink.apache.org" : "watermarkpolicy.dev")
            .withVersion(flinks ? "v1beta1" : "v1alpha1")
            .withKind(kind)
            .withNamespaced(true)
            .build();
    return node.client.genericKubernetesResources(type).inNamespace(namespace).withName(resource);
  }

  JsonNode get(String kind, String resource) {
    return Manifests.JSON.valueToTree(named(kind, resource).get());
  }

  /** The policy's status, once it describes the present spec. */
  JsonNode status() {
    JsonNode stored = get("WatermarkPolicy", Manifests.name(policy));
    return stored.at("/status/observedGeneration").asLong()
            == stored.at("/metadata/generation").asLong()
        ? stored.path("status")
        : MissingNode.getInstance();
  }

  void await(String what, BooleanSupplier condition) {
    Wait.until(
        () ->
            "%s in %s; the policy has %s, and the Events are %s"
                .formatted(what, namespace, status(), events()),
        Wait.PATIENCE,
        () -> {
          // The API server may be emulated, and shares its cores with the jobs.
          Wait.sleep(Duration.ofSeconds(2));
          return condition.getAsBoolean();
        });
  }

  void awaitState(String state) {
    await(state, () -> hasState(state));
  }

  void awaitReason(String reason) {
    await(reason, () -> status().at("/targets/0/reason").asText().equals(reason));
  }

  void awaitRunning() {
    awaitField("FlinkDeployment", name, "/status/jobStatus/state", "RUNNING");
  }

  void awaitField(String kind, String resource, String pointer, String value) {
    await(kind + " to be " + value, () -> get(kind, resource).at(pointer).asText().equals(value));
  }

  /**
   * Waits until the TaskManager has printed the window of this time, and holds every count against
   * the topic.
   */
  void assertExactThrough(long time) {
    assertExactBetween(0, time);
  }

  /**
   * As {@link #assertExactThrough}, for a TaskManager whose log lacks the windows before {@code
   * from}.
   */
  void assertExactBetween(long from, long time) {
    await("a window", () -> lastWindowEnd() > time);
    long skipped = Window.endOf(from);
    WindowCounts.of(
            topic.sent().stream().filter(sent -> Window.endOf(sent) > skipped).toList(),
            windows().stream().filter(window -> window.end() > skipped).toList(),
            Window.endOf(time))
        .assertExact();
  }

  /** Zero if the TaskManager has printed no window. */
  long lastWindowEnd() {
    return windows().stream().mapToLong(Window::end).max().orElse(0);
  }

  private List<Window> windows() {
    String log =
        taskManagers().stream()
            .map(pod -> node.client.pods().resource(pod).getLog())
            .collect(joining());
    return Stream.concat(
            PrintedWindows.byStreamJob(log).stream(), PrintedWindows.bySqlJob(log).stream())
        .toList();
  }

  List<Pod> taskManagerPods() {
    var pods = node.client.pods().inNamespace(namespace);
    return pods.withLabel("component", "taskmanager").list().getItems();
  }

  /** Those that run. */
  List<Pod> taskManagers() {
    return taskManagerPods().stream()
        .filter(pod -> !pod.isMarkedForDeletion() && pod.getStatus().getPhase().equals("Running"))
        .toList();
  }

  Pod taskManager() {
    await("one TaskManager", () -> taskManagers().size() == 1);
    return taskManagers().get(0);
  }

  void assertStillRuns(Pod taskManager) {
    Pod now = taskManager();
    assertThat(now.getMetadata().getUid()).isEqualTo(taskManager.getMetadata().getUid());
    assertThat(now.getStatus().getContainerStatuses().get(0).getRestartCount()).isZero();
  }

  void assertRestartedFromASavepoint() {
    assertThat(
            get("FlinkDeployment", name)
                .at("/status/jobStatus/savepointInfo/lastSavepoint/triggerType")
                .asText())
        .isEqualTo("UPGRADE");
  }

  /** Deletes the TaskManager's pod, and returns the next. */
  Pod replaceTaskManager() {
    Pod last = taskManager();
    node.client.resource(last).withGracePeriod(1).delete();
    await(
        "another TaskManager",
        () ->
            taskManagers().stream()
                .anyMatch(pod -> !pod.getMetadata().getUid().equals(last.getMetadata().getUid())));
    return taskManager();
  }

  /** Waits until a new pod's log shows the agent, or the policy says that the job lacks it. */
  boolean loadsAgent(Pod pod) {
    BooleanSupplier logged =
        () -> node.client.pods().resource(pod).getLog().contains("[watermark-agent]");
    await("the agent or its absence", () -> logged.getAsBoolean() || hasState("AwaitingRestart"));
    return logged.getAsBoolean();
  }

  private boolean hasState(String state) {
    return status().at("/targets/0/state").asText().equals(state);
  }

  /** The reasons of all the namespace's Events that are not about pods. */
  List<String> events() {
    return node.client.v1().events().inNamespace(namespace).list().getItems().stream()
        .filter(event -> event.getInvolvedObject().getKind().matches("Flink.*|Watermark.*"))
        .map(event -> event.getReason())
        .toList();
  }

  List<String> agentJars() {
    var maps = node.client.configMaps().inNamespace(namespace);
    return maps.withLabel("watermarkpolicy.dev/agent-jar").list().getItems().stream()
        .map(map -> map.getMetadata().getName())
        .toList();
  }

  /** Frees the node for the other tests. */
  void delete() {
    topic.close();
    named("FlinkDeployment", name).delete();
  }
}
