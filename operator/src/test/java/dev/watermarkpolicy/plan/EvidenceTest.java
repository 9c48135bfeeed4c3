package dev.watermarkpolicy.plan;

import static dev.watermarkpolicy.plan.InMemoryCluster.job;
import static dev.watermarkpolicy.plan.InMemoryCluster.vertex;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.watermarkpolicy.api.Names;
import dev.watermarkpolicy.api.TargetState;
import dev.watermarkpolicy.api.TargetStatus;
import dev.watermarkpolicy.job.JobView;
import dev.watermarkpolicy.job.Observation;
import dev.watermarkpolicy.job.TaskManager;
import dev.watermarkpolicy.plan.outcome.Outcome;
import java.util.List;
import java.util.SortedMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a job last reported stands, and stale or missing evidence changes nothing. */
class EvidenceTest {
  private final InMemoryCluster cluster = new InMemoryCluster();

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
    cluster.policy("p", "{watermark: {outOfOrderness: null}}").reconcile();
    cluster.runsWithAgent("{ownOutOfOrdernessMs: 15000}").reconcile();
    cluster.policy("p", "{watermark: {outOfOrderness: null, idleTimeout: 20s}}");
    assertThat(cluster.targetFinding()).isEqualTo("Unknown/BudgetExceeded");

    cluster.observation = silence;
    assertThat(cluster.reconcile().edit().isEmpty()).isTrue();
    assertThat(cluster.liveKeys()).containsEntry("idle-timeout", "10s");
  }

  @Test
  void andSoWhileARestartedSqlJobAwaitsItsFirstRecord() {
    cluster.policy("p", "{watermark: {outOfOrderness: null}}").reconcile();
    cluster.runsWithAgent("{kind: SqlSource, ownOutOfOrdernessMs: 15000}").reconcile();
    cluster.policy("p", "{watermark: {outOfOrderness: null, idleTimeout: 20s}}");
    assertThat(
            cluster.runsWithAgent("{kind: SqlSource, ownOutOfOrdernessMs: null}").targetFinding())
        .isEqualTo("Unknown/BudgetExceeded");

    assertThat(
            cluster
                .runsWithAgent("{kind: SqlSource, ownOutOfOrdernessMs: 1000}")
                .reconcile()
                .edit()
                .isEmpty())
        .isFalse();
  }

  @ParameterizedTest
  @MethodSource("silences")
  void aJobWhoseCodeHasThePolicysIntervalIsNotRestarted(Observation silence) {
    cluster.policy("p", "{restart: AllowStateLoss, watermark: {interval: 1s}}").reconcile();
    assertThat(cluster.runsWithAgent("{intervalMs: 1000}").targetFinding())
        .isEqualTo("Effective/Effective");

    cluster.observation = silence;
    Outcome outcome = cluster.outcome();
    assertThat(outcome.restart()).isNull();
    assertThat(outcome.status().state())
        .isNotIn(TargetState.AWAITING_RESTART, TargetState.EFFECTIVE);
  }

  @Test
  void aPodWithoutTheAgentOutweighsAnyGauge() {
    cluster.policy("p", "{}").reconcile();
    cluster.runsWithAgent("{}").pods = List.of(new TaskManager("replacement", ""));
    assertThat(cluster.targetFinding()).isEqualTo("AwaitingRestart/AwaitingRestart");
  }

  @ParameterizedTest
  @ValueSource(strings = {"{watermark: {idleTimeout: 1h}}", "{watermark: {idleTimeout: soon}}"})
  void theLastAcceptedKeysReturnWhenTheDeploymentIsReplaced(String refusedEdit) {
    ObjectNode asInGit = cluster.deployment.deepCopy();
    cluster.policy("p", "{}").reconcile();
    SortedMap<String, String> accepted = cluster.liveKeys();
    cluster.policy("p", refusedEdit).reconcile();

    cluster.deployment = asInGit;
    cluster.reconcile();
    assertThat(cluster.liveKeys()).isEqualTo(accepted);
    assertThat(cluster.configMap.keys()).isEqualTo(accepted);
    assertThat(cluster.reconcile().edit().isEmpty()).isTrue();
  }

  @Test
  void anAuditWithBudgetsOnlyJudgesWhatIsInForce() {
    cluster.policy("other", "{}").reconcile();
    cluster.policy("p", "{mode: Audit, watermark: null}").runsWithAgent("{}");
    assertThat(cluster.outcome().verdict().message())
        .contains("3s + 10s + 3 x 200ms = 13.6s, within");
  }

  @Test
  void aKeyThatCannotBeReadIsReportedAndTheOthersApply() {
    cluster
        .userSets(Names.LIVE_PREFIX + "idle-timeout", "10S")
        .userSets(Names.LIVE_PREFIX + "out-of-ordernes", "3s")
        .userSets(Names.LIVE_PREFIX + "heartbeat-filter", "True");
    assertThat(cluster.reconcile().events())
        .extracting(event -> event.finding().field())
        .containsExactly(
            Names.LIVE_PREFIX + "heartbeat-filter", Names.LIVE_PREFIX + "out-of-ordernes");
    assertThat(cluster.configMap.file()).isEqualTo("heartbeat-filter=true\nidle-timeout=10S\n");
    assertThat(cluster.events()).isEmpty();

    cluster.userSets(Names.LIVE_PREFIX + "idle-timeout", "soon").reconcile();
    assertThat(cluster.configMap.keys()).containsEntry("idle-timeout", "10S");
  }

  @Test
  void aJobsTextReachesStatusAndEventsEscaped() {
    cluster.policy("p", "{}").reconcile();
    cluster.runsWithAgent("{source: \"a\\nb\\e[2J\", unsupported: {emit: CustomGenerator}}");
    Plan plan = cluster.reconcile();
    TargetStatus status = plan.outcomes().get("p").status();
    assertThat(
            List.of(
                status.sources().get(0).name(),
                status.message(),
                plan.events().get(0).finding().text()))
        .allSatisfy(text -> assertThat(text).contains("a\\u000ab\\u001b[2J"));
  }
}
