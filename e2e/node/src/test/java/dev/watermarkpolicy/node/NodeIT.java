package dev.watermarkpolicy.node;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.watermarkpolicy.harness.LiveTraffic;
import dev.watermarkpolicy.harness.Topic;
import dev.watermarkpolicy.harness.TopicReader;
import dev.watermarkpolicy.kit.Child;
import dev.watermarkpolicy.kit.Project;
import dev.watermarkpolicy.kit.Unchecked;
import dev.watermarkpolicy.kit.Wait;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.ClassOrderer;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestClassOrder;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * The life of one installation on a real node, with Apache's operator and Flink's own start
 * scripts. All of our programs come from the release's folder, by the getting-started page's
 * commands.
 */
@TestClassOrder(ClassOrderer.OrderAnnotation.class)
class NodeIT {
  private static final String AGENT = "watermarkpolicy.dev/agent";
  private static final Node NODE = new Node();
  private static final GettingStarted PAGE = new GettingStarted(NODE.terminal);

  /** Started under the last release, and kept to the end. */
  private static ExampleJob old;

  /** Started with no policy, and stalled. */
  private static ExampleJob stalled;

  /** Its agent filters heartbeats. */
  private static ExampleJob beats;

  @Nested
  @Order(1)
  class Upgrade {
    @Test
    void aClusterOfTheLastReleaseUpgradesWithNoRestartAndNoLoss() {
      stalled = new ExampleJob(NODE, "stalled", "datastream.yaml");
      stalled.create(stalled.deployment);
      NODE.installLastRelease();
      old = new ExampleJob(NODE, "old", "datastream.yaml");

      LiveTraffic flow = old.startWithPolicy();
      old.awaitState("Effective");
      Pod before = old.taskManager();
      JsonNode spec = old.get("FlinkDeployment", old.name).path("spec");
      assertThat(old.loadsAgent(before)).isTrue();

      PAGE.setVariables(
          Map.of(
              "REGISTRY",
              Node.REGISTRY,
              "ARCH",
              Node.property("node.processor"),
              "NAMESPACE",
              stalled.namespace,
              "TRIAL",
              "0s"));
      System.out.println(PAGE.run("Install the operator").succeeds());
      NODE.awaitOperator(Project.version());
      assertThat(PAGE.run("Install the kubectl plugin").succeeds()).contains(Project.version());

      old.await(
          "the advice to restart",
          () -> old.status().path("targets").toString().contains("an earlier release's agent"));
      old.awaitField("WatermarkReport", old.name, "/report/reason", "AgentOutdated");
      old.assertExactThrough(flow.now());
      // The only change is one more live key, which the last release's agent does not know.
      spec.withObject("/flinkConfiguration")
          .put("kubernetes.operator.plugins.watermark-policy.latency-budget", "30s");
      assertThat(old.get("FlinkDeployment", old.name).path("spec")).isEqualTo(spec);
      old.assertStillRuns(before);
    }
  }

  @Nested
  @Order(2)
  class OperatorDown {
    @Test
    void aTaskManagerThatIsReplacedWhileTheOperatorIsDownIsNotTakenForEffective() {
      var operator =
          NODE.client.apps().deployments().inNamespace(Node.NAMESPACE).withName(Node.IMAGE);
      var replica = NODE.client.resource(NODE.operatorPods().get(0));
      assertEndsCleanly(old, replica, () -> operator.scale(0));
      Node.merge(replica, "metadata: {finalizers: null}");

      assertThat(old.replaceTaskManager().getMetadata().getAnnotations()).doesNotContainKey(AGENT);
      operator.scale(1);

      old.awaitState("AwaitingRestart");
      old.await(
          "the stall", () -> old.status().path("diagnoses").toString().contains("PartitionSilent"));
    }
  }

  @Nested
  @Order(3)
  class Jobs {
    private static ExampleJob sql;

    /**
     * The jar's write and the admission of this job's first pod have deadlines. They would miss
     * them if the other tests' JVMs started on the same two cores at that moment.
     */
    @BeforeAll
    static void createAJobTogetherWithItsNamespacesFirstPolicy() {
      sql = new ExampleJob(NODE, "sql", "sql.yaml");
      sql.deployment.withObject("/spec").put("mode", "standalone");
      // In this mode Apache's operator mounts an empty folder over usrlib.
      sql.deployment
          .withObject("/spec/job")
          .put("jarURI", "local:///opt/flink/examples/example-jobs.jar");
      sql.createPolicy("{}");
      sql.create(sql.deployment);
      sql.await("a TaskManager to be admitted", () -> !sql.taskManagerPods().isEmpty());
    }

    @Test
    @Execution(ExecutionMode.CONCURRENT)
    void aStalledJobIsFixedInThreeStepsByTheCommandsThatExplainPrints() {
      ExampleJob job = stalled;
      LiveTraffic flow = job.topic.flow(0, 1, 2);
      job.awaitRunning();

      assertThat(follow("Step 1: find the cause"))
          .contains(job.topic.name() + "-3", "mode: Observe");
      job.awaitState("AwaitingRestart");
      assertThat(follow("Step 2: restart the job")).contains("restartNonce");
      job.awaitReason("Observing");
      job.assertRestartedFromASavepoint();
      Pod pod = job.taskManager();
      assertThat(job.lastWindowEnd()).isZero();
      assertThat(follow("Step 3: apply the fix")).contains("idleTimeout");
      System.out.println(PAGE.run("Check the result").succeeds());

      job.assertExactThrough(flow.now());
      assertThat(pod.getSpec().getInitContainers()).isEmpty();
      assertThat(PAGE.sectionsNotRun()).isEmpty();

      job.changeIdleTimeout();
      job.awaitState("Effective");
      job.assertExactThrough(flow.now());
      job.assertStillRuns(pod);
      assertThat(job.events()).doesNotContain("JobUnreachable");
      assertThat(NODE.terminal.run("kubectl watermark explain -A").output())
          .containsPattern("stalled +orders +orders +Effective");
      job.delete();
    }

    /** Asks as the page says until the answer has commands, runs them, and returns the answer. */
    private String follow(String section) {
      String answer =
          NODE.repeatUntil(
              "a problem, and a next step with commands",
              () -> PAGE.run(section),
              it -> it.exitCode() == 1 && !commandsIn(it.output()).isBlank());
      System.out.println(answer + NODE.terminal.run(commandsIn(answer)).succeeds());
      return answer;
    }

    /** Each command is a paragraph of its own, after the one that describes the next step. */
    private static String commandsIn(String answer) {
      return Stream.of(answer.split("\n\n", -1))
          .dropWhile(paragraph -> !paragraph.startsWith("Next step"))
          .skip(1)
          .takeWhile(paragraph -> paragraph.startsWith("kubectl "))
          .collect(joining("\n"));
    }

    @Test
    @Execution(ExecutionMode.CONCURRENT)
    void aStandaloneSqlJobThatComesWithItsNamespacesFirstPolicyHasTheAgentFromItsFirstStart() {
      ExampleJob job = sql;
      job.awaitRunning();
      LiveTraffic flow = job.topic.flow(0, 1, 2);

      Pod first = job.taskManager();
      assertThat(first.getMetadata().getAnnotations()).containsEntry(AGENT, "injected");
      assertThat(job.loadsAgent(first)).isTrue();
      job.awaitState("Effective");

      job.assertExactThrough(flow.now());
      assertThat(job.events()).doesNotContain("SpecChanged", "AwaitingRestart");
      job.delete();
      aPolicysWholeLifeResubmitsNoSessionJob();
    }

    private void aPolicysWholeLifeResubmitsNoSessionJob() {
      ExampleJob job = new ExampleJob(NODE, "session", "datastream.yaml");
      ObjectNode submitted = (ObjectNode) job.deployment.withObject("/spec").remove("job");
      submitted
          .put("jarURI", Project.exampleJobsJar().toUri().toString())
          .put("upgradeMode", "stateless");
      // Heartbeats in some topic give the cluster its agent, and no job any setting.
      job.deployment
          .withObject("/spec/flinkConfiguration")
          .put("kubernetes.operator.plugins.watermark-policy.heartbeat-filter", "true");
      job.create(job.deployment);
      job.create(
          "{apiVersion: flink.apache.org/v1beta1, kind: FlinkSessionJob, metadata: {name: counts}, spec: {deploymentName: %s, job: %s}}"
              .formatted(job.name, submitted));
      job.awaitField("FlinkSessionJob", "counts", "/status/jobStatus/state", "RUNNING");
      JsonNode id = job.get("FlinkSessionJob", "counts").at("/status/jobStatus/jobId");
      LiveTraffic flow = job.topic.flow(0, 1, 2);

      job.createPolicy("targetRefs: [{kind: FlinkSessionJob, name: counts}]");
      job.awaitState("Effective");
      job.assertExactThrough(flow.now());
      job.changeIdleTimeout();
      job.named("WatermarkPolicy", job.name).delete();
      job.await(
          "its keys to go",
          () ->
              !job.get("FlinkSessionJob", "counts")
                  .path("spec")
                  .toString()
                  .contains("watermark-policy"));
      // Apache's operator looks at each job this often.
      Wait.sleep(Duration.ofSeconds(12));

      assertThat(job.get("FlinkSessionJob", "counts").at("/status/jobStatus/jobId")).isEqualTo(id);
      assertThat(job.events()).doesNotContain("SpecChanged", "Suspended");
      job.named("FlinkSessionJob", "counts").delete();
      job.delete();
    }

    @Test
    @Execution(ExecutionMode.CONCURRENT)
    void theHeartbeatPodMovesAJob() {
      beats = new ExampleJob(NODE, "beats", "heartbeat.yaml");
      beats
          .policy
          .withObject("/spec/heartbeat")
          .put("bootstrapServers", Node.BROKER)
          .put("key", "{\"id\":0}")
          .putArray("topics")
          .add(beats.topic.name());
      LiveTraffic flow = beats.startWithPolicy();
      beats.await("heartbeats", () -> beats.status().toString().contains("HeartbeatsRunning"));
      beats.assertExactThrough(flow.now());
      assertThat(TopicReader.records(beats.topic, 3))
          .isNotEmpty()
          .allMatch(record -> record.key().equals("{\"id\":0}"));
      // Only now, so that fewer JVMs start at the same time.
      theOperatorRestartsAJobWhosePolicyAllowsIt();
    }

    private void theOperatorRestartsAJobWhosePolicyAllowsIt() {
      Node.merge(old.named("WatermarkPolicy", old.name), "spec: {restart: WhenSafe}");

      old.awaitState("Effective");

      old.assertRestartedFromASavepoint();
      assertThat(old.events()).contains("Restarted").doesNotContain("RestartFailed");
      assertThat(old.status().path("targets").toString())
          .doesNotContain("an earlier release's agent");
      Node.merge(old.named("WatermarkPolicy", old.name), "spec: {restart: Never}");
    }
  }

  @Nested
  @Order(4)
  class OffSwitch {
    @Test
    void jobsRunAsWrittenWithNoRestartButHeartbeatsAreStillFiltered() {
      System.out.println(
          NODE.repeatUntil("status to exit with 0", this::status, it -> it.exitCode() == 0));
      Pod ordinary = old.taskManager();
      Pod filtering = beats.taskManager();
      long start = System.currentTimeMillis();

      NODE.enableAgent(false);

      awaitSwitchedOff(old);
      long reported = System.currentTimeMillis();
      awaitSwitchedOff(beats);
      beats.await(
          "heartbeats to be held", () -> beats.status().toString().contains("HeartbeatsHeld"));
      // The operator sends none while the agent is off, but the job can still come across one.
      sendHeartbeat(beats.topic, 3);
      try (LiveTraffic flow = beats.topic.flow(3)) {
        beats.assertExactThrough(flow.now());
      }
      old.await(
          "the stall to return", () -> System.currentTimeMillis() - old.lastWindowEnd() > 30_000);
      System.out.printf(
          "After the off switch, the job's last window ended at %d s, and it was reported as off at %d s%n",
          (old.lastWindowEnd() - start) / 1000, (reported - start) / 1000);
      String status = status().fails();
      System.out.println(status);
      assertThat(status).contains("switched off", beats.name);

      NODE.enableAgent(true);

      old.awaitState("Effective");
      beats.awaitState("Effective");
      old.assertExactBetween(start, System.currentTimeMillis());
      old.assertStillRuns(ordinary);
      beats.assertStillRuns(filtering);
      beats.await("heartbeats", () -> beats.status().toString().contains("HeartbeatsRunning"));
    }

    /** The job would count this record, if the agent let it through. */
    private static void sendHeartbeat(Topic topic, int partition) {
      long now = System.currentTimeMillis();
      var record = new ProducerRecord<>(topic.name(), partition, "{\"id\":0}", Topic.payload(now));
      record
          .headers()
          .add(TopicReader.HEARTBEAT, Long.toString(now).getBytes(StandardCharsets.US_ASCII));
      try (var producer = topic.broker().newProducer(Map.of())) {
        Unchecked.run(() -> producer.send(record).get());
      }
    }

    private Child status() {
      return NODE.terminal.run("kubectl watermark status");
    }

    private static void awaitSwitchedOff(ExampleJob job) {
      job.awaitReason("AgentDisabled");
      job.await(
          "every subtask to be off",
          () -> !job.status().path("targets").toString().contains("has not reached"));
    }
  }

  @Nested
  @Order(5)
  class Removals {
    @Test
    @Execution(ExecutionMode.CONCURRENT)
    void withOurImageGoneATaskManagerStartsWithTheAgent() {
      NODE.removeOurImage();

      Pod pod = old.replaceTaskManager();

      assertThat(pod.getMetadata().getAnnotations()).containsEntry(AGENT, "injected");
      // The last release's jar may not have been removed yet.
      assertThat(pod.getSpec().toString())
          .doesNotContain(Node.IMAGE + ":")
          .containsAnyOf(old.agentJars().toArray(String[]::new));
      // Only the agent lets a window of this job fire.
      old.await("a window", () -> old.lastWindowEnd() > 0);
      old.awaitState("Effective");
      withTheJarGoneARunningPodKeepsItsAgentAndANewOneStartsWithout();
    }

    /** The quota keeps the operator from putting the jar back. */
    private void withTheJarGoneARunningPodKeepsItsAgentAndANewOneStartsWithout() {
      var maps = NODE.client.configMaps().inNamespace(old.namespace);
      old.create(
          "{apiVersion: v1, kind: ResourceQuota, metadata: {name: none}, spec: {hard: {configmaps: '0'}}}");
      var quota = NODE.client.resourceQuotas().inNamespace(old.namespace).withName("none");
      Node.merge(
          quota.subresource("status"),
          "status: {hard: {configmaps: '0'}, used: {configmaps: '0'}}");
      old.await(
          "the jar to stay away",
          () -> maps.withLabel("watermarkpolicy.dev/agent-jar").delete().isEmpty());
      old.changeIdleTimeout();

      // A kubelet keeps an immutable ConfigMap while any pod refers to it, so a pod that comes
      // before the last one has gone still gets the jar.
      old.await("a TaskManager without the agent", () -> !old.loadsAgent(old.replaceTaskManager()));

      old.awaitState("AwaitingRestart");
      old.awaitRunning();
      assertThat(old.agentJars()).isEmpty();
    }

    @Test
    @Execution(ExecutionMode.CONCURRENT)
    void theHeartbeatFilterOutlivesItsPolicyAndItsJob() {
      ExampleJob job = beats;
      var pods = NODE.client.pods().inNamespace(job.namespace);
      var producer =
          pods.resource(pods.withLabel("watermarkpolicy.dev/heartbeat").list().getItems().get(0));
      assertEndsCleanly(job, producer, () -> job.named("WatermarkPolicy", job.name).delete());

      job.named("FlinkDeployment", job.name).delete();
      job.await(
          "the job to be collected",
          () ->
              job.named("FlinkDeployment", job.name).get() == null && job.taskManagers().isEmpty());
      job.create(job.deployment);
      job.awaitRunning();
      job.assertExactThrough(job.topic.flow(3).now());
      assertThat(job.taskManager().getMetadata().getAnnotations()).containsEntry(AGENT, "injected");
      job.delete();
    }

    @Test
    @Execution(ExecutionMode.CONCURRENT)
    void aJarThatNoPodUsesIsRemoved() {
      stalled.await("its jar to go", () -> stalled.agentJars().isEmpty());
    }
  }

  /** A finalizer keeps the pod, so that how it ended can be read. */
  private static void assertEndsCleanly(ExampleJob job, Resource<Pod> pod, Runnable stop) {
    Node.merge(pod, "metadata: {finalizers: [example.com/test]}");
    stop.run();
    job.await("the pod to end", () -> pod.get().getStatus().getPhase().matches("Succeeded|Failed"));
    assertThat(pod.get().getStatus().getPhase()).isEqualTo("Succeeded");
  }
}
