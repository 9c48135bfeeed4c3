package dev.watermarkpolicy.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.watermarkpolicy.api.TargetState;
import dev.watermarkpolicy.job.FlinkDeployment;
import dev.watermarkpolicy.job.FlinkKeys;
import dev.watermarkpolicy.job.JobView;
import dev.watermarkpolicy.job.Observation;
import dev.watermarkpolicy.plan.keys.Edit;
import dev.watermarkpolicy.plan.outcome.PlannedEvent;
import dev.watermarkpolicy.plan.restarts.RestartBlocker;
import dev.watermarkpolicy.report.Finding;
import dev.watermarkpolicy.report.Reason;
import dev.watermarkpolicy.testing.Manifests;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class RestartDecisionTest {
  private static InMemoryCluster eligible() {
    InMemoryCluster cluster =
        new InMemoryCluster().policy("p", "{restart: WhenSafe}").runsWithoutAgent();
    cluster.reconcile();
    return cluster;
  }

  private static Arguments held(
      RestartBlocker hold, String saying, Consumer<InMemoryCluster> change) {
    return arguments(hold, saying, change);
  }

  private static Arguments held(RestartBlocker hold, String saying, String edit) {
    return held(hold, saying, cluster -> cluster.edit(edit));
  }

  static Stream<Arguments> closed() {
    return Stream.of(
        held(
            RestartBlocker.SESSION_CLUSTER,
            "session cluster",
            w ->
                w.policy("p", "{restart: AllowStateLoss}")
                    .edit("{spec: {job: null}}")
                    .runsWithoutAgent()),
        held(
            RestartBlocker.BLUE_GREEN,
            "the next colour",
            w ->
                w.policy(
                        "p",
                        "{restart: WhenSafe, targetRefs: [{kind: FlinkBlueGreenDeployment, name: shop}]}")
                    .edit(
                        "{metadata: {ownerReferences: [{kind: FlinkBlueGreenDeployment, name: shop}]}}")
                    .runsWithoutAgent()),
        held(RestartBlocker.NOT_PERMITTED, "restart: Never", w -> w.policy("p", "{}")),
        held(
            RestartBlocker.HALTED,
            "halted",
            w ->
                Manifests.merge(
                    w.policies.get("p"), "{status: {restart: {failure: x, generation: 1}}}")),
        held(
            RestartBlocker.ALREADY_RESTARTED,
            "restarted once",
            w -> {
              w.apply(w.outcome().restart());
              w.runsWithoutAgent();
            }),
        held(RestartBlocker.NO_ADMISSION, "no admission", w -> w.admissionServed = false),
        held(RestartBlocker.STATELESS, "AllowStateLoss", "{spec: {job: {upgradeMode: stateless}}}"),
        held(RestartBlocker.STATELESS, "AllowStateLoss", "{spec: {job: {upgradeMode: null}}}"),
        held(RestartBlocker.ERROR, "has an error", "{status: {error: boom}}"),
        held(
            RestartBlocker.NOT_DEPLOYED,
            "DEPLOYED",
            "{status: {reconciliationStatus: {state: UPGRADING}}}"),
        held(
            RestartBlocker.NOT_DEPLOYED,
            "DEPLOYED",
            "{status: {reconciliationStatus: {state: ROLLING_BACK}}}"),
        held(
            RestartBlocker.NOT_DEPLOYED,
            "DEPLOYED",
            "{status: {reconciliationStatus: {state: ROLLED_BACK}}}"),
        held(RestartBlocker.NOT_DEPLOYED, "DEPLOYED", "{status: null}"),
        held(RestartBlocker.NOT_RUNNING, "RUNNING", "{status: {jobStatus: {state: FINISHED}}}"),
        held(RestartBlocker.NOT_RUNNING, "RUNNING", "{status: {jobStatus: {state: RESTARTING}}}"),
        held(
            RestartBlocker.NOT_RUNNING,
            "RUNNING",
            "{status: {jobManagerDeploymentStatus: DEPLOYING}}"),
        held(
            RestartBlocker.NOT_STABLE,
            "stable",
            "{status: {reconciliationStatus: {lastStableSpec: older}}}"),
        held(RestartBlocker.UNDEPLOYED_CHANGE, "spec.image", "{spec: {image: newer}}"),
        held(
            RestartBlocker.UNDEPLOYED_CHANGE,
            "spec.job.state",
            "{spec: {job: {state: suspended}}}"),
        held(
            RestartBlocker.NON_RESTORED_STATE,
            "turn it off",
            "{spec: {job: {allowNonRestoredState: true}}}"),
        held(
            RestartBlocker.NON_RESTORED_STATE,
            "turn it off",
            w ->
                w.edit(
                        "{spec: {flinkConfiguration: {execution: {state-recovery.ignore-unclaimed-state: true}}}}")
                    .runsWithoutAgent()),
        held(RestartBlocker.DRAIN, "to false", w -> w.userSets(FlinkKeys.DRAIN, "TRUE")),
        held(
            RestartBlocker.NO_CHECKPOINT,
            "no checkpoint",
            w ->
                w.sees(
                    new JobView(
                        "j", "j", true, false, List.of(InMemoryCluster.vertex("v", List.of()))))),
        held(
            RestartBlocker.NO_CHECKPOINT,
            "no checkpoint",
            w -> w.observation = new Observation.Unreachable("TLS")));
  }

  @ParameterizedTest(name = "{index}: {0}")
  @MethodSource("closed")
  void aHeldJobIsToldWhyAndNotRestarted(
      RestartBlocker hold, String saying, Consumer<InMemoryCluster> change) {
    InMemoryCluster cluster = eligible();
    assertThat(cluster.outcome().restart()).isNotNull();
    change.accept(cluster);
    Plan plan = cluster.reconcile();
    assertThat(plan.outcomes().get("p").restart()).isNull();
    assertThat(plan.outcomes().get("p").status().state()).isEqualTo(TargetState.AWAITING_RESTART);
    assertThat(plan.events())
        .extracting(PlannedEvent::finding)
        .filteredOn(
            finding ->
                finding.reason()
                    == (hold == RestartBlocker.NOT_PERMITTED
                        ? Reason.AWAITING_RESTART
                        : Reason.RESTART_HELD))
        .singleElement()
        .extracting(Finding::message)
        .asString()
        .contains(saying);
  }

  @Test
  void theTableCoversEveryHold() {
    assertThat(closed().map(row -> row.get()[0]).distinct())
        .containsExactly((Object[]) RestartBlocker.values());
  }

  @ParameterizedTest
  @CsvSource({"WhenSafe,savepoint", "WhenSafe,last-state", "AllowStateLoss,stateless"})
  void anOpenGateSetsTheNonceAndTurnsDrainingOff(String permission, String upgradeMode) {
    InMemoryCluster cluster =
        eligible()
            .policy("p", "{restart: " + permission + "}")
            .edit("{spec: {job: {upgradeMode: " + upgradeMode + "}}}");
    cluster.apply(cluster.outcome().restart());
    assertThat(cluster.deployment.at("/spec/restartNonce").isIntegralNumber()).isTrue();
    assertThat(cluster.configuration().path(FlinkKeys.DRAIN).asText()).isEqualTo("false");
    assertThat(cluster.events()).containsExactly("Restarted");
    assertThat(cluster.targetFinding()).isEqualTo("AwaitingRestart/Restarting");
    assertThat(cluster.runsWithAgent("{}").targetFinding()).isEqualTo("Effective/Effective");
  }

  @Test
  void aNonceThatSomeoneElseSetsIsLeftToThem() {
    InMemoryCluster cluster = eligible().edit("{spec: {restartNonce: 4}}").runsWithoutAgent();
    cluster.apply(cluster.outcome().restart());
    assertThat(cluster.deployment.at("/spec/restartNonce").asLong()).isEqualTo(4);
    assertThat(FlinkDeployment.read(cluster.deployment).lifecycle().undeployedChange())
        .endsWith(FlinkKeys.RESTART_NONCE);
  }

  @Test
  void restartingKeysGoOnlyThroughTheGateAndStayAfterThePolicy() {
    InMemoryCluster cluster =
        eligible()
            .runsWithAgent("{}")
            .policy("p", "{restart: WhenSafe, watermark: {interval: 1s}}");
    Edit restart = cluster.outcome().restart();
    assertThat(cluster.configuration().has(FlinkKeys.INTERVAL)).isFalse();
    cluster.apply(restart);
    cluster.runsWithAgent("{intervalMs: 1000}").policies.clear();
    cluster.reconcile();
    assertThat(cluster.liveKeys()).isEmpty();
    assertThat(cluster.configuration().path(FlinkKeys.INTERVAL).asText()).isEqualTo("1s");
    assertThat(FlinkDeployment.read(cluster.deployment).lifecycle().undeployedChange()).isNull();
  }

  @Test
  void anIntervalThatTheJobAlreadyHasNeedsNoRestart() {
    assertThat(
            eligible()
                .runsWithAgent("{}")
                .policy("p", "{restart: WhenSafe, watermark: {interval: 200ms}}")
                .targetFinding())
        .isEqualTo("Effective/Effective");
  }

  @Test
  void aSuspendedJobGetsItsRestartingKeysWithNoPermission() {
    InMemoryCluster cluster =
        eligible()
            .policy("p", "{watermark: {interval: 1s}}")
            .edit("{spec: {job: {state: suspended, upgradeMode: stateless}}}");
    cluster.reconcile();
    assertThat(cluster.configuration().has(FlinkKeys.INTERVAL))
        .as("while it is still stopping")
        .isFalse();
    Manifests.running(cluster.deployment);
    cluster.reconcile();
    assertThat(cluster.configuration().has(FlinkKeys.INTERVAL)).isTrue();
    assertThat(cluster.deployment.path("spec").has("restartNonce")).isFalse();
  }

  @Test
  void aWriterThatKeepsReplacingTheResourceCausesOneRestart() {
    InMemoryCluster cluster =
        new InMemoryCluster().policy("p", "{restart: WhenSafe, watermark: {interval: 1s}}");
    ObjectNode theirs = cluster.deployment.deepCopy();
    int restarts = 0;
    for (int round = 0; round < 10; round++) {
      cluster.deployment = theirs.deepCopy();
      cluster.now = cluster.now.plus(Duration.ofHours(1));
      cluster.runsWithoutAgent().reconcile();
      Edit restart = cluster.outcome().restart();
      if (restart != null) {
        cluster.apply(restart);
        cluster.reconcile();
        restarts++;
      }
    }
    assertThat(restarts).isEqualTo(1);
  }

  @Test
  void aReusedNameDoesNotInheritTheOldDeploymentsState() {
    InMemoryCluster cluster = eligible();
    cluster.apply(cluster.outcome().restart());
    cluster.reconcile();
    cluster.deployment = Manifests.merge(new InMemoryCluster().deployment, "{metadata: {uid: d2}}");
    cluster.runsWithoutAgent().reconcile();
    assertThat(cluster.configMap.ownerUid()).isEqualTo("d2");
    assertThat(cluster.configMap.stored().removals()).isEmpty();
    assertThat(cluster.outcome().restart()).isNotNull();
  }
}
