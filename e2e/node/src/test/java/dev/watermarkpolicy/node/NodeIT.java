package dev.watermarkpolicy.node;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.watermarkpolicy.harness.LiveTraffic;
import dev.watermarkpolicy.harness.TopicReader;
import dev.watermarkpolicy.kit.Project;
import dev.watermarkpolicy.kit.Wait;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.ClassOrderer;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestClassOrder;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * The life of one installation on a real node, with Apache's operator and Flink's own start
 * scripts: an upgrade from the first release, then jobs side by side, then the loss of our image
 * and of the operator.
 */
@TestClassOrder(ClassOrderer.OrderAnnotation.class)
class NodeIT {
  private static final String AGENT = "watermarkpolicy.dev/agent";
  private static final Node NODE = new Node();

  /** Started under the first release, and kept to the end. */
  private static ExampleJob old;

  /** Started with no policy, and stalled. */
  private static ExampleJob stalled;

  @Nested
  @Order(1)
  class Upgrade {
    @Test
    void aClusterOfTheFirstReleaseUpgradesWithNoRestartAndNoLoss() {
      stalled = new ExampleJob(NODE, "stalled", "datastream.yaml");
      stalled.create(stalled.deployment);
      Path released = Path.of(System.getProperty("released"), "charts", Node.IMAGE);
      NODE.helm(
          "install",
          released,
          "released",
          "--create-namespace",
          "--set=replicas=1,pollInterval=5s");
      NODE.awaitOperator("released");
      old = new ExampleJob(NODE, "old", "datastream.yaml");
      old.policy.withObject("/spec").remove("trial");
      old.createPolicy("{}");
      old.create(old.deployment);
      old.awaitRunning();
      LiveTraffic flow = old.topic.flow(0, 1, 2);
      old.awaitState("Effective");
      Pod before = old.taskManager();
      JsonNode spec = old.get("FlinkDeployment", old.name).path("spec");
      assertThat(before.getSpec().getInitContainers()).hasSize(1);

      NODE.helm("upgrade", Project.CHART, "0.1.0", "--reuse-values");
      NODE.awaitOperator("0.1.0");

      old.await(
          "the new operator's report",
          () ->
              old.get("WatermarkReport", old.name)
                  .at("/report/state")
                  .asText()
                  .equals("Effective"));
      old.assertExactThrough(flow.now());
      assertThat(old.get("FlinkDeployment", old.name).path("spec")).isEqualTo(spec);
      assertThat(old.taskManager().getMetadata().getUid()).isEqualTo(before.getMetadata().getUid());
      assertThat(old.taskManager().getStatus().getContainerStatuses().get(0).getRestartCount())
          .isZero();
    }
  }

  @Nested
  @Order(2)
  class Jobs {
    @Test
    @Execution(ExecutionMode.CONCURRENT)
    void aStalledJobIsDiagnosedRestartedFromASavepointAndRetuned() {
      ExampleJob job = stalled;
      LiveTraffic flow = job.topic.flow(0, 1, 2);
      job.awaitRunning();
      job.await(
          "the diagnosis",
          () ->
              NODE.plugin("explain", job.name, "-n", job.namespace, "--latency-budget=10s")
                  .output()
                  .contains(job.topic.name() + "-3 is silent"));

      job.createPolicy("{restart: WhenSafe}");
      job.awaitState("Effective");

      assertThat(
              job.get("FlinkDeployment", job.name)
                  .at("/status/jobStatus/savepointInfo/lastSavepoint/triggerType")
                  .asText())
          .isEqualTo("UPGRADE");
      Pod pod = job.taskManager();
      assertThat(pod.getSpec().getInitContainers()).isEmpty();
      job.assertExactThrough(flow.now());

      job.patch("WatermarkPolicy", job.name, "spec: {watermark: {idleTimeout: 6s}}");
      job.await(
          "the new timeout",
          () -> job.status().at("/targets/0/sources/0/idleTimeout").asText().equals("6s"));
      job.awaitState("Effective");
      job.assertExactThrough(flow.now());
      assertThat(job.taskManager().getMetadata().getUid()).isEqualTo(pod.getMetadata().getUid());
      assertThat(job.events())
          .contains("Restarted")
          .doesNotContain("JobUnreachable", "RestartFailed");
      assertThat(NODE.plugin("explain", "-A").output())
          .containsPattern("stalled +orders +orders +Effective");
      job.delete();
    }

    @Test
    @Execution(ExecutionMode.CONCURRENT)
    void aStandaloneSqlJobThatComesWithItsNamespacesFirstPolicyHasTheAgentFromItsFirstStart() {
      ExampleJob job = new ExampleJob(NODE, "sql", "sql.yaml");
      job.deployment.withObject("/spec").put("mode", "standalone");
      // In this mode Apache's operator mounts an empty folder over usrlib.
      job.deployment
          .withObject("/spec/job")
          .put("jarURI", "local:///opt/flink/examples/example-jobs.jar");
      job.createPolicy("{}");
      job.create(job.deployment);
      job.awaitRunning();
      LiveTraffic flow = job.topic.flow(0, 1, 2);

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
      job.await(
          "the job to run",
          () ->
              job.get("FlinkSessionJob", "counts")
                  .at("/status/jobStatus/state")
                  .asText()
                  .equals("RUNNING"));
      JsonNode id = job.get("FlinkSessionJob", "counts").at("/status/jobStatus/jobId");
      LiveTraffic flow = job.topic.flow(0, 1, 2);

      job.createPolicy("targetRefs: [{kind: FlinkSessionJob, name: counts}]");
      job.awaitState("Effective");
      job.assertExactThrough(flow.now());
      job.patch("WatermarkPolicy", job.name, "spec: {watermark: {idleTimeout: 6s}}");
      job.await(
          "the new timeout",
          () -> job.status().at("/targets/0/sources/0/idleTimeout").asText().equals("6s"));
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
    void theHeartbeatPodMovesAJobWhoseFilterOutlivesIt() {
      ExampleJob job = new ExampleJob(NODE, "beats", "heartbeat.yaml");
      job.policy
          .withObject("/spec/heartbeat")
          .put("bootstrapServers", Node.BROKER)
          .put("key", "{\"id\":0}")
          .putArray("topics")
          .add(job.topic.name());
      job.createPolicy("{}");
      job.create(job.deployment);
      job.awaitRunning();
      LiveTraffic flow = job.topic.flow(0, 1, 2);
      job.await("heartbeats", () -> job.status().toString().contains("HeartbeatsRunning"));
      job.assertExactThrough(flow.now());
      assertThat(TopicReader.records(job.topic, 3))
          .isNotEmpty()
          .allMatch(record -> record.key().equals("{\"id\":0}"));

      var pods = NODE.client.pods().inNamespace(job.namespace);
      var producer =
          pods.resource(pods.withLabel("watermarkpolicy.dev/heartbeat").list().getItems().get(0));
      producer.patch(
          PatchContext.of(PatchType.JSON_MERGE),
          "{\"metadata\": {\"finalizers\": [\"example.com/test\"]}}");
      job.named("WatermarkPolicy", job.name).delete();
      job.await(
          "the producer to end",
          () -> producer.get().getStatus().getPhase().matches("Succeeded|Failed"));
      assertThat(producer.get().getStatus().getPhase()).isEqualTo("Succeeded");

      job.named("FlinkDeployment", job.name).delete();
      job.await(
          "the job to be collected",
          () ->
              job.named("FlinkDeployment", job.name).get() == null && job.taskManagers().isEmpty());
      job.create(job.deployment);
      job.awaitRunning();
      job.topic.flow(3);
      job.assertExactThrough(flow.now());
      assertThat(job.taskManager().getMetadata().getAnnotations()).containsEntry(AGENT, "injected");
      job.delete();
    }
  }

  @Nested
  @Order(3)
  @TestMethodOrder(MethodOrderer.OrderAnnotation.class)
  class Outages {
    @Test
    @Order(1)
    void aTaskManagerThatIsReplacedWhileTheOperatorIsDownIsNotTakenForEffective() {
      var operator =
          NODE.client.apps().deployments().inNamespace(Node.NAMESPACE).withName(Node.IMAGE);
      var replica = NODE.client.resource(NODE.operatorPods().get(0));
      replica.patch(
          PatchContext.of(PatchType.JSON_MERGE),
          "{\"metadata\": {\"finalizers\": [\"example.com/test\"]}}");
      operator.scale(0);
      old.await(
          "the operator to end",
          () -> replica.get().getStatus().getPhase().matches("Succeeded|Failed"));
      assertThat(replica.get().getStatus().getPhase()).isEqualTo("Succeeded");
      replica.patch(
          PatchContext.of(PatchType.JSON_MERGE), "{\"metadata\": {\"finalizers\": null}}");

      assertThat(old.replaceTaskManager().getMetadata().getAnnotations()).doesNotContainKey(AGENT);
      operator.scale(1);

      old.awaitState("AwaitingRestart");
      old.await(
          "the stall", () -> old.status().path("diagnoses").toString().contains("PartitionSilent"));
    }

    @Test
    @Order(2)
    void withOurImageGoneATaskManagerStartsWithTheAgent() {
      NODE.removeOurImage();

      Pod pod = old.replaceTaskManager();

      assertThat(pod.getMetadata().getAnnotations()).containsEntry(AGENT, "injected");
      assertThat(pod.getSpec().toString())
          .doesNotContain(Node.IMAGE + ":")
          .contains(old.agentJars().get(0));
      old.awaitState("Effective");
    }

    /** The quota keeps the operator from putting the jar back. */
    @Test
    @Order(3)
    void withTheJarGoneARunningPodKeepsItsAgentAndANewOneStartsWithout() {
      var maps = NODE.client.configMaps().inNamespace(old.namespace);
      old.create(
          "{apiVersion: v1, kind: ResourceQuota, metadata: {name: none}, spec: {hard: {configmaps: '0'}}}");
      NODE.client
          .resourceQuotas()
          .inNamespace(old.namespace)
          .withName("none")
          .subresource("status")
          .patch(
              PatchContext.of(PatchType.JSON_MERGE),
              "{\"status\": {\"hard\": {\"configmaps\": \"0\"}, \"used\": {\"configmaps\": \"0\"}}}");
      old.await(
          "the jar to stay away",
          () -> maps.withLabel("watermarkpolicy.dev/agent-jar").delete().isEmpty());
      old.patch("WatermarkPolicy", old.name, "spec: {watermark: {idleTimeout: 6s}}");
      old.await(
          "the new timeout",
          () -> old.status().at("/targets/0/sources/0/idleTimeout").asText().equals("6s"));

      old.replaceTaskManager();

      old.awaitState("AwaitingRestart");
      old.awaitRunning();
      assertThat(old.agentJars()).isEmpty();
    }

    @Test
    @Order(4)
    void aJarThatNoPodUsesIsRemoved() {
      stalled.await("its jar to go", () -> stalled.agentJars().isEmpty());
    }
  }
}
