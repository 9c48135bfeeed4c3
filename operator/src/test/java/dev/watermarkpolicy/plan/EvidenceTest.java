package dev.watermarkpolicy.plan;

import static dev.watermarkpolicy.plan.World.job;
import static dev.watermarkpolicy.plan.World.vertex;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.watermarkpolicy.api.Names;
import dev.watermarkpolicy.api.TargetState;
import dev.watermarkpolicy.api.TargetStatus;
import dev.watermarkpolicy.job.JobView;
import dev.watermarkpolicy.job.Observation;
import dev.watermarkpolicy.job.TaskManager;
import java.util.List;
import java.util.SortedMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a job last reported stands, and stale or missing evidence changes nothing. */
class EvidenceTest {
  private final World world = new World();

  static Stream<Observation> silences() {
    return Stream.of(
        new Observation.Unreachable("it takes no connection"),
        new Observation.Pending(),
        new Observation.None(),
        new Observation.Answered(List.of(new JobView("j", "orders", false, false, List.of()))),
        new Observation.Answered(List.of(job(vertex("v", List.of())))));
  }

  @ParameterizedTest
  @MethodSource("silences")
  void settingsThatWereRefusedStayRefused(Observation silence) {
    world.policy("p", "{watermark: {outOfOrderness: null}}").reconcile();
    world.runsWithAgent("{ownOutOfOrdernessMs: 15000}").reconcile();
    world.policy("p", "{watermark: {outOfOrderness: null, idleTimeout: 20s}}");
    assertThat(world.standing()).isEqualTo("Unknown/BudgetExceeded");

    world.observation = silence;
    assertThat(world.reconcile().edit().isEmpty()).isTrue();
    assertThat(world.liveKeys()).containsEntry("idle-timeout", "10s");
  }

  @Test
  void andSoWhileARestartedSqlJobAwaitsItsFirstRecord() {
    world.policy("p", "{watermark: {outOfOrderness: null}}").reconcile();
    world.runsWithAgent("{kind: SqlSource, ownOutOfOrdernessMs: 15000}").reconcile();
    world.policy("p", "{watermark: {outOfOrderness: null, idleTimeout: 20s}}");
    assertThat(world.runsWithAgent("{kind: SqlSource, ownOutOfOrdernessMs: null}").standing())
        .isEqualTo("Unknown/BudgetExceeded");

    assertThat(
            world
                .runsWithAgent("{kind: SqlSource, ownOutOfOrdernessMs: 1000}")
                .reconcile()
                .edit()
                .isEmpty())
        .isFalse();
  }

  @ParameterizedTest
  @MethodSource("silences")
  void aJobWhoseCodeHasThePolicysIntervalIsNotRestarted(Observation silence) {
    world.policy("p", "{restart: AllowStateLoss, watermark: {interval: 1s}}").reconcile();
    assertThat(world.runsWithAgent("{intervalMs: 1000}").standing())
        .isEqualTo("Effective/Effective");

    world.observation = silence;
    Outcome outcome = world.outcome();
    assertThat(outcome.restart()).isNull();
    assertThat(outcome.status().state())
        .isNotIn(TargetState.AWAITING_RESTART, TargetState.EFFECTIVE);
  }

  @Test
  void aPodWithoutTheAgentOutweighsAnyGauge() {
    world.policy("p", "{}").reconcile();
    world.runsWithAgent("{}").pods = List.of(new TaskManager("replacement", ""));
    assertThat(world.standing()).isEqualTo("AwaitingRestart/AwaitingRestart");
  }

  @ParameterizedTest
  @ValueSource(strings = {"{watermark: {idleTimeout: 1h}}", "{watermark: {idleTimeout: soon}}"})
  void theLastAcceptedKeysReturnWhenTheDeploymentIsReplaced(String refusedEdit) {
    ObjectNode asInGit = world.deployment.deepCopy();
    world.policy("p", "{}").reconcile();
    SortedMap<String, String> accepted = world.liveKeys();
    world.policy("p", refusedEdit).reconcile();

    world.deployment = asInGit;
    world.reconcile();
    assertThat(world.liveKeys()).isEqualTo(accepted);
    assertThat(world.mirror.keys()).isEqualTo(accepted);
    assertThat(world.reconcile().edit().isEmpty()).isTrue();
  }

  @Test
  void anAuditWithBudgetsOnlyJudgesWhatIsInForce() {
    world.policy("other", "{}").reconcile();
    world.policy("p", "{mode: Audit, watermark: null}").runsWithAgent("{}");
    assertThat(world.outcome().verdict().message())
        .contains("3s + 10s + 3 x 200ms = 13.6s, within");
  }

  @Test
  void aKeyThatCannotBeReadIsReportedAndTheOthersApply() {
    world
        .userSets(Names.LIVE_PREFIX + "idle-timeout", "10S")
        .userSets(Names.LIVE_PREFIX + "out-of-ordernes", "3s")
        .userSets(Names.LIVE_PREFIX + "heartbeat-filter", "True");
    assertThat(world.reconcile().notices())
        .extracting(notice -> notice.finding().field())
        .containsExactly(
            Names.LIVE_PREFIX + "heartbeat-filter", Names.LIVE_PREFIX + "out-of-ordernes");
    assertThat(world.mirror.file()).isEqualTo("heartbeat-filter=true\nidle-timeout=10S\n");
    assertThat(world.events()).isEmpty();

    world.userSets(Names.LIVE_PREFIX + "idle-timeout", "soon").reconcile();
    assertThat(world.mirror.keys()).containsEntry("idle-timeout", "10S");
  }

  @Test
  void aJobsTextReachesStatusAndEventsEscaped() {
    world.policy("p", "{}").reconcile();
    world.runsWithAgent("{source: \"a\\nb\\e[2J\", unsupported: {emit: CustomGenerator}}");
    Plan plan = world.reconcile();
    TargetStatus status = plan.outcomes().get("p").status();
    assertThat(
            List.of(
                status.sources().get(0).name(),
                status.message(),
                plan.notices().get(0).finding().text()))
        .allSatisfy(text -> assertThat(text).contains("a\\u000ab\\u001b[2J"));
  }
}
