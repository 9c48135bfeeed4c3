package dev.watermarkpolicy.kubernetes;

import static dev.watermarkpolicy.kit.Wait.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.watermarkpolicy.kit.Project;
import io.fabric8.kubernetes.api.model.ConfigMapEnvSource;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvFromSource;
import io.fabric8.kubernetes.api.model.Pod;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.ToIntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Two replicas, jobs at the restricted level, and certificates that rotate all the while. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class AdmissionIT {
  private static final String JAR_LABEL = "watermarkpolicy.dev/agent-jar";

  /** A status that the client does not retry by itself, although a retry may succeed. */
  private static final int REQUEST_TIMEOUT = 408;

  private final ControlPlane cluster = ControlPlane.shared();
  private final TestNamespace jobs =
      new TestNamespace(cluster, cluster.namespace("jobs", Release.RESTRICTED));
  private final List<Replica> replicas = new ArrayList<>();
  private final Set<String> bundles = new HashSet<>();
  @AutoClose private Release release;

  @BeforeAll
  void install() {
    Crds.installFlink(cluster);
    release = Release.watching(cluster, jobs.namespace(), "admission.certificateLifetime=40s");
    replicas.addAll(List.of(release.startReplica(), release.startReplica()));
    replicas.forEach(Replica::awaitReady);
    jobs.policyFor("orders");
    jobs.createRestricted("orders", "");
    jobs.createRestricted("ledger", TestNamespace.REQUIRES_AGENT);
    jobs.createRestricted("bystander", "");
    cluster.create(
        jobs.namespace(),
        """
        apiVersion: v1
        kind: Secret
        metadata: {name: options}
        stringData: {JVM_ARGS: -Down=kept}
        ---
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: options}
        data: {JVM_ARGS: -Down=kept}
        """);
    jobs.awaitConfigMap("orders");
    eventually("the fail-closed webhook").until(() -> !release.failClosedWebhooks().isEmpty());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "env: [{name: OWN, value: kept}, {name: JVM_ARGS, value: -Down=$(OWN)}]",
        "env: [{name: JVM_ARGS, valueFrom: {secretKeyRef: {name: options, key: JVM_ARGS}}}]",
        "envFrom: [{configMapRef: {name: options}}]",
        "env: [{name: JAVA_TOOL_OPTIONS, value: -Down=kept}]"
      })
  void thePodsOwnJvmOptionsAreKept(String yaml) {
    Container own = cluster.parse(yaml, Container.class);
    Pod pod = jobs.taskManager("orders");
    pod.getSpec().getContainers().get(0).getEnv().addAll(own.getEnv());
    pod.getSpec().getContainers().get(0).getEnvFrom().addAll(own.getEnvFrom());

    assertThat(start(jobs.create(pod))).contains("own = kept", "idle-timeout=10s");
  }

  @Test
  void aPodWhoseOptionsCannotBeKeptIsLeftAloneAndReported() {
    jobs.policyFor("odd");
    jobs.createRestricted("odd", "");
    jobs.markRunning("odd");
    jobs.awaitConfigMap("odd");
    Pod pod = jobs.taskManager("odd");
    Container main = pod.getSpec().getContainers().get(0);
    main.getCommand().clear();
    main.getEnvFrom().add(new EnvFromSource(new ConfigMapEnvSource("options", true), null, null));

    assertThat(jobs.create(pod).getSpec().toString()).doesNotContain("watermark-agent");
    eventually("status to say why")
        .untilAsserted(
            () ->
                assertThat(jobs.policyJson("odd").at("/status/targets/0").toString())
                    .contains("AgentSkipped", "valueFrom or envFrom"));
  }

  @Test
  void aJobWithNoSettingsIsLeftAlone() {
    Pod pod = jobs.create(jobs.taskManager("bystander"));

    assertThat(pod.getMetadata().getAnnotations())
        .doesNotContainKey(TestNamespace.AGENT_ANNOTATION);
    assertThat(pod.getSpec().toString()).doesNotContain("watermark-agent");
  }

  @Test
  void aPodThatBothWebhooksSeeGetsOneAgent() {
    Pod pod = jobs.create(jobs.taskManager("ledger"));

    assertThat(pod.getSpec().toString()).containsOnlyOnce("-javaagent:");
  }

  @Test
  void aPodIsRefusedUntilASlowAndFailingWriteOfTheJarHasSucceeded() throws Throwable {
    var jars = cluster.client().configMaps().inNamespace(jobs.namespace()).withLabel(JAR_LABEL);
    var jar =
        eventually("the jar").until(() -> jars.list().getItems(), all -> !all.isEmpty()).get(0);
    var answer = new CompletableFuture<Integer>();
    var attempts = new AtomicInteger();
    ToIntFunction<JsonNode> holdsJar =
        write -> {
          if (!write.at("/object/metadata/labels").has(JAR_LABEL)) {
            return WriteInterceptor.ALLOW;
          }
          attempts.incrementAndGet();
          return answer.join();
        };
    ThrowingRunnable podIsRefused =
        () ->
            assertThatThrownBy(() -> jobs.create(jobs.taskManager("orders")))
                .hasMessageContaining("is being written; ask again");

    try (WriteInterceptor unused = new WriteInterceptor(cluster, jobs.namespace(), holdsJar)) {
      cluster.client().resource(jar).delete();
      eventually("a refusal").untilAsserted(podIsRefused);

      answer.complete(REQUEST_TIMEOUT);
      eventually("several failed attempts").until(() -> attempts.get() > 2 * replicas.size());
      podIsRefused.run();
      assertThat(jars.list().getItems()).isEmpty();
    } finally {
      answer.complete(WriteInterceptor.ALLOW);
    }

    eventually("the new jar").until(() -> !jars.list().getItems().isEmpty());
    Pod pod =
        eventually("a pod to be admitted")
            .ignoreExceptions()
            .until(() -> jobs.create(jobs.taskManager("orders")), Objects::nonNull);
    assertThat(start(pod)).contains("idle-timeout=10s");
  }

  /** The third bundle no longer has the certificate that was being served at the start. */
  @Test
  void noPodMissesTheAgentWhileCertificatesRotateAndReplicasAreReplaced() {
    Replica surge = release.startReplica().awaitReady();
    replicas.remove(0).stop();
    replicas.add(surge);

    eventually("two renewals")
        .until(
            () -> {
              bundles.add(
                  release.webhooks().get().getWebhooks().get(0).getClientConfig().getCaBundle());
              assertThat(jobs.tryTaskManager("orders")).isEqualTo("injected");
              return bundles.size() > 2;
            });

    assertThat(jobs.tryTaskManager("ledger")).isEqualTo("injected");
    assertThat(replicas)
        .allSatisfy(
            replica ->
                assertThat(replica.metrics())
                    .contains("watermark_admission_registered 1")
                    .containsPattern("watermark_admission_certificate_expiry_seconds [1-9]"));
  }

  @Test
  void withEveryReplicaDownOnlyAJobThatRequiresTheAgentWaits() {
    TestNamespace elsewhere = new TestNamespace(cluster, cluster.namespace("elsewhere"));
    jobs.policyFor("views");
    jobs.createRestricted("views", "");
    jobs.markRunning("views");
    eventually("a first status").until(() -> stateOf("views").equals("Unknown"));
    replicas.forEach(Replica::stop);
    replicas.clear();

    Pod missed = jobs.create(jobs.taskManager("views"));
    assertThat(missed.getSpec().toString()).doesNotContain("watermark-agent");
    assertThat(jobs.tryTaskManager("bystander")).isNull();
    assertThat(elsewhere.tryTaskManager("ledger")).isNull();
    Pod jobManager = jobs.taskManager("ledger");
    jobManager.getMetadata().getLabels().put("component", "jobmanager");
    jobs.create(jobManager);
    assertThatThrownBy(() -> jobs.tryTaskManager("ledger"))
        .hasMessageContaining("agent-required.watermarkpolicy.dev");

    replicas.addAll(List.of(release.startReplica(), release.startReplica()));
    replicas.forEach(Replica::awaitReady);
    eventually("the waiting job's pod")
        .ignoreExceptions()
        .until(() -> "injected".equals(jobs.tryTaskManager("ledger")));
    eventually("status to show the pod without the agent")
        .untilAsserted(() -> assertThat(stateOf("views")).isEqualTo("AwaitingRestart"));
  }

  private String stateOf(String job) {
    return jobs.policyJson(job).at("/status/targets/0/state").asText();
  }

  /**
   * Runs the main container with a bare JVM for Flink's start scripts, which hand it JVM_ARGS in
   * this way. Returns what the JVM printed, and the settings that the agent read.
   */
  private String start(Pod pod) {
    assertThat(pod.getMetadata().getAnnotations())
        .containsEntry(TestNamespace.AGENT_ANNOTATION, "injected");
    StandInKubelet sandbox = new StandInKubelet(cluster, jobs.namespace(), pod.getSpec());

    Container main = pod.getSpec().getContainers().get(0);
    String scripts =
        Project.write(
                Project.newDirectory("flink").resolve("docker-entrypoint.sh"),
                "exec java $JVM_ARGS -XshowSettings:properties -version")
            .toString();
    assertThat(main.getCommand().remove("/docker-entrypoint.sh")).isTrue();
    main.getCommand().addAll(List.of("bash", scripts));
    String said = sandbox.run(main).succeeds();
    Matcher settings = Pattern.compile("watermark-agent.* read from (.+)").matcher(said);
    assertThat(settings.find()).as("the agent started: %s", said).isTrue();
    return said + Project.read(Path.of(settings.group(1)));
  }
}
