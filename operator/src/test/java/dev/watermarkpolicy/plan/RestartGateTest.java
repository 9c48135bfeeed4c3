package dev.watermarkpolicy.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.watermarkpolicy.api.TargetState;
import dev.watermarkpolicy.job.Deployment;
import dev.watermarkpolicy.job.FlinkKeys;
import dev.watermarkpolicy.job.JobView;
import dev.watermarkpolicy.job.Observation;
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

class RestartGateTest {
  private static World eligible() {
    World world = new World().policy("p", "{restart: WhenSafe}").runsWithoutAgent();
    world.reconcile();
    return world;
  }

  private static Arguments held(Hold hold, String saying, Consumer<World> change) {
    return arguments(hold, saying, change);
  }

  private static Arguments held(Hold hold, String saying, String edit) {
    return held(hold, saying, world -> world.edit(edit));
  }

  static Stream<Arguments> closed() {
    return Stream.of(
        held(
            Hold.SESSION_CLUSTER,
            "session cluster",
            w ->
                w.policy("p", "{restart: AllowStateLoss}")
                    .edit("{spec: {job: null}}")
                    .runsWithoutAgent()),
        held(Hold.NOT_PERMITTED, "restart: Never", w -> w.policy("p", "{}")),
        held(
            Hold.HALTED,
            "halted",
            w ->
                Manifests.merge(
                    w.policies.get("p"), "{status: {restart: {failure: x, generation: 1}}}")),
        held(
            Hold.ALREADY_RESTARTED,
            "restarted once",
            w -> {
              w.apply(w.outcome().restart());
              w.runsWithoutAgent();
            }),
        held(Hold.NO_ADMISSION, "no admission", w -> w.admissionServed = false),
        held(Hold.STATELESS, "AllowStateLoss", "{spec: {job: {upgradeMode: stateless}}}"),
        held(Hold.STATELESS, "AllowStateLoss", "{spec: {job: {upgradeMode: null}}}"),
        held(Hold.ERROR, "has an error", "{status: {error: boom}}"),
        held(Hold.NOT_DEPLOYED, "DEPLOYED", "{status: {reconciliationStatus: {state: UPGRADING}}}"),
        held(
            Hold.NOT_DEPLOYED,
            "DEPLOYED",
            "{status: {reconciliationStatus: {state: ROLLING_BACK}}}"),
        held(
            Hold.NOT_DEPLOYED,
            "DEPLOYED",
            "{status: {reconciliationStatus: {state: ROLLED_BACK}}}"),
        held(Hold.NOT_DEPLOYED, "DEPLOYED", "{status: null}"),
        held(Hold.NOT_RUNNING, "RUNNING", "{status: {jobStatus: {state: FINISHED}}}"),
        held(Hold.NOT_RUNNING, "RUNNING", "{status: {jobStatus: {state: RESTARTING}}}"),
        held(Hold.NOT_RUNNING, "RUNNING", "{status: {jobManagerDeploymentStatus: DEPLOYING}}"),
        held(
            Hold.NOT_STABLE, "stable", "{status: {reconciliationStatus: {lastStableSpec: older}}}"),
        held(Hold.UNDEPLOYED_CHANGE, "spec.image", "{spec: {image: newer}}"),
        held(Hold.UNDEPLOYED_CHANGE, "spec.job.state", "{spec: {job: {state: suspended}}}"),
        held(
            Hold.NON_RESTORED_STATE, "turn it off", "{spec: {job: {allowNonRestoredState: true}}}"),
        held(
            Hold.NON_RESTORED_STATE,
            "turn it off",
            w ->
                w.edit(
                        "{spec: {flinkConfiguration: {execution: {state-recovery.ignore-unclaimed-state: true}}}}")
                    .runsWithoutAgent()),
        held(Hold.DRAIN, "to false", w -> w.userSets(FlinkKeys.DRAIN, "TRUE")),
        held(
            Hold.NO_CHECKPOINT,
            "no checkpoint",
            w -> w.sees(new JobView("j", "j", true, false, List.of(World.vertex("v", List.of()))))),
        held(
            Hold.NO_CHECKPOINT,
            "no checkpoint",
            w -> w.observation = new Observation.Unreachable("TLS")));
  }

  @ParameterizedTest(name = "{index}: {0}")
  @MethodSource("closed")
  void aHeldJobIsToldWhyAndNotRestarted(Hold hold, String saying, Consumer<World> change) {
    World world = eligible();
    assertThat(world.outcome().restart()).isNotNull();
    change.accept(world);
    Plan plan = world.reconcile();
    assertThat(plan.outcomes().get("p").restart()).isNull();
    assertThat(plan.outcomes().get("p").status().state()).isEqualTo(TargetState.AWAITING_RESTART);
    assertThat(plan.notices())
        .extracting(Notice::finding)
        .filteredOn(
            finding ->
                finding.reason()
                    == (hold == Hold.NOT_PERMITTED ? Reason.AWAITING_RESTART : Reason.RESTART_HELD))
        .singleElement()
        .extracting(Finding::message)
        .asString()
        .contains(saying);
  }

  @Test
  void theTableCoversEveryHold() {
    assertThat(closed().map(row -> row.get()[0]).distinct())
        .containsExactly((Object[]) Hold.values());
  }

  @ParameterizedTest
  @CsvSource({"WhenSafe,savepoint", "WhenSafe,last-state", "AllowStateLoss,stateless"})
  void anOpenGateSetsTheNonceAndTurnsDrainingOff(String permission, String upgradeMode) {
    World world =
        eligible()
            .policy("p", "{restart: " + permission + "}")
            .edit("{spec: {job: {upgradeMode: " + upgradeMode + "}}}");
    world.apply(world.outcome().restart());
    assertThat(world.deployment.at("/spec/restartNonce").isIntegralNumber()).isTrue();
    assertThat(world.configuration().path(FlinkKeys.DRAIN).asText()).isEqualTo("false");
    assertThat(world.events()).containsExactly("Restarted");
    assertThat(world.standing()).isEqualTo("AwaitingRestart/Restarting");
    assertThat(world.runsWithAgent("{}").standing()).isEqualTo("Effective/Effective");
  }

  @Test
  void aNonceThatSomeoneElseSetsIsLeftToThem() {
    World world = eligible().edit("{spec: {restartNonce: 4}}").runsWithoutAgent();
    world.apply(world.outcome().restart());
    assertThat(world.deployment.at("/spec/restartNonce").asLong()).isEqualTo(4);
    assertThat(Deployment.read(world.deployment).lifecycle().undeployedChange())
        .endsWith(FlinkKeys.RESTART_NONCE);
  }

  @Test
  void restartingKeysGoOnlyThroughTheGateAndStayAfterThePolicy() {
    World world =
        eligible()
            .runsWithAgent("{}")
            .policy("p", "{restart: WhenSafe, watermark: {interval: 1s}}");
    Edit restart = world.outcome().restart();
    assertThat(world.configuration().has(FlinkKeys.INTERVAL)).isFalse();
    world.apply(restart);
    world.runsWithAgent("{intervalMs: 1000}").policies.clear();
    world.reconcile();
    assertThat(world.liveKeys()).isEmpty();
    assertThat(world.configuration().path(FlinkKeys.INTERVAL).asText()).isEqualTo("1s");
    assertThat(Deployment.read(world.deployment).lifecycle().undeployedChange()).isNull();
  }

  @Test
  void anIntervalThatTheJobAlreadyHasNeedsNoRestart() {
    assertThat(
            eligible()
                .runsWithAgent("{}")
                .policy("p", "{restart: WhenSafe, watermark: {interval: 200ms}}")
                .standing())
        .isEqualTo("Effective/Effective");
  }

  @Test
  void aSuspendedJobGetsItsRestartingKeysWithNoPermission() {
    World world =
        eligible()
            .policy("p", "{watermark: {interval: 1s}}")
            .edit("{spec: {job: {state: suspended, upgradeMode: stateless}}}");
    world.reconcile();
    assertThat(world.configuration().has(FlinkKeys.INTERVAL))
        .as("while it is still stopping")
        .isFalse();
    Manifests.running(world.deployment);
    world.reconcile();
    assertThat(world.configuration().has(FlinkKeys.INTERVAL)).isTrue();
    assertThat(world.deployment.path("spec").has("restartNonce")).isFalse();
  }

  @Test
  void aWriterThatKeepsReplacingTheResourceCausesOneRestart() {
    World world = new World().policy("p", "{restart: WhenSafe, watermark: {interval: 1s}}");
    ObjectNode theirs = world.deployment.deepCopy();
    int restarts = 0;
    for (int round = 0; round < 10; round++) {
      world.deployment = theirs.deepCopy();
      world.now = world.now.plus(Duration.ofHours(1));
      world.runsWithoutAgent().reconcile();
      Edit restart = world.outcome().restart();
      if (restart != null) {
        world.apply(restart);
        world.reconcile();
        restarts++;
      }
    }
    assertThat(restarts).isEqualTo(1);
  }

  @Test
  void aReusedNameDoesNotInheritTheOldDeploymentsLedger() {
    World world = eligible();
    world.apply(world.outcome().restart());
    world.reconcile();
    world.deployment = Manifests.merge(new World().deployment, "{metadata: {uid: d2}}");
    world.runsWithoutAgent().reconcile();
    assertThat(world.mirror.ownerUid()).isEqualTo("d2");
    assertThat(world.mirror.ledger().removals()).isEmpty();
    assertThat(world.outcome().restart()).isNotNull();
  }
}
