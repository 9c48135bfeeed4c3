package dev.watermarkpolicy.plan;

import static dev.watermarkpolicy.plan.World.job;
import static dev.watermarkpolicy.plan.World.vertex;
import static org.assertj.core.api.Assertions.assertThat;

import dev.watermarkpolicy.api.TargetState;
import dev.watermarkpolicy.api.TargetStatus;
import dev.watermarkpolicy.job.FlinkKeys;
import dev.watermarkpolicy.job.JobView;
import dev.watermarkpolicy.job.Observation;
import dev.watermarkpolicy.job.SourceReport;
import dev.watermarkpolicy.job.TaskManager;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfirmationTest {
  private final World world = new World().policy("p", "{}");

  @BeforeEach
  void inject() {
    world.reconcile();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {}                                                  | Effective/Effective
          {settings: older}                                   | Injected/SettingsPropagating
          {settings: null}                                    | Injected/SettingsPropagating
          {kind: SqlSource, ownOutOfOrdernessMs: null}        | Injected/AwaitingFirstRecord
          {kind: SqlSource}                                   | Effective/Effective
          {settingsError: "idle-timeout: soon"}               | Unknown/SettingsRejected
          {unsupported: {out-of-orderness: BoundUnknown}}     | Unsupported/BoundUnknown
          {unsupported: {out-of-orderness: CustomGenerator}}  | Unsupported/CustomGenerator
          {unsupported: {time: ProcessingTimeInSql}}          | Unsupported/ProcessingTimeInSql
          {unsupported: {idle-timeout: Effective}}            | Unsupported/HookDoesNotFit
          {unsupported: {max-future-skew: NoTimestamps}}      | Unsupported/NoTimestamps
          {kind: Legacy}                                      | Unsupported/LegacySource
          {kind: NoWatermarks}                                | Unsupported/NoWatermark
          """)
  void onlyTheRunningJobMakesItEffective(String report, String standing) {
    assertThat(world.runsWithAgent(report).standing()).isEqualTo(standing);
  }

  @Test
  void aJobWithoutTheAgentIsNeverEffectiveAndIsToldWhy() {
    Outcome outcome = world.runsWithoutAgent().outcome();
    assertThat(outcome.status().state()).isEqualTo(TargetState.AWAITING_RESTART);
    assertThat(outcome.status().message())
        .contains("nothing reads the settings", "load the agent", "restart: WhenSafe");
    assertThat(outcome.restart()).isNull();
  }

  @Test
  void itWaitsForEverySubtask() {
    world.runsWithAgent("{}");
    assertThat(
            world
                .sees(
                    job(
                        vertex(
                            "v", List.of(), world.report("{}"), world.report("{settings: older}"))))
                .standing())
        .isEqualTo("Injected/SettingsPropagating");
    world.sees(
        job(new JobView.Vertex("v", "v", List.of(), true, false, List.of(world.report("{}")))));
    assertThat(world.standing()).isEqualTo("Unknown/AgentNotReporting");
    world.pods = List.of(new TaskManager("a", "injected"), new TaskManager("b", ""));
    assertThat(world.standing()).isEqualTo("AwaitingRestart/AwaitingRestart");
    world.pods = List.of(new TaskManager("b", "skipped: no flink-main-container"));
    assertThat(world.standing()).isEqualTo("Unsupported/AgentSkipped");
  }

  @Test
  void aSourceWithoutWatermarksIsKnownByNameOnceItIsNeverWaitedFor() {
    world.policy("p", "{sources: [{name: rules, neverWait: true}]}").reconcile();
    SourceReport rules = world.report("{source: rules, kind: NoWatermarks, neverWait: true}");
    world
        .runsWithAgent("{}")
        .sees(job(vertex("v", List.of(), world.report("{}")), vertex("r", List.of(), rules)));
    assertThat(world.standing()).isEqualTo("Effective/Effective");
    assertThat(world.outcome().sources()).containsExactly("orders", "rules");
  }

  @Test
  void whatCannotBeAskedIsUnknown() {
    world.runsWithAgent("{}").observation = new Observation.Unreachable("it takes no connection");
    assertThat(world.standing()).isEqualTo("Unknown/JobUnreachable");
  }

  @Test
  void aLegacySourceIsReachedThroughTheAssignerAfterIt() {
    world.runsWithAgent("{}");
    JobView.Vertex legacy = vertex("s", List.of(), world.report("{kind: Legacy}"));
    JobView.Vertex assigner = vertex("a", List.of("m"), world.report("{kind: Assigner}"));
    assertThat(world.sees(job(legacy, vertex("m", List.of("s")), assigner)).standing())
        .isEqualTo("Effective/Effective");
    JobView.Vertex other = vertex("m", List.of(), world.report("{kind: NoWatermarks}"));
    assertThat(world.sees(job(legacy, other, assigner)).standing())
        .isEqualTo("Unsupported/LegacySource");
  }

  @Test
  void aSessionClustersStatusCoversEachJob() {
    world.edit("{spec: {job: null}}").runsWithAgent("{}");
    JobView legacy =
        new JobView(
            "k",
            "old",
            true,
            true,
            List.of(vertex("v", List.of(), world.report("{kind: Legacy}"))));
    TargetStatus status =
        world.sees(job(vertex("v", List.of(), world.report("{}"))), legacy).outcome().status();
    assertThat(status.state()).isEqualTo(TargetState.UNSUPPORTED);
    assertThat(status.jobs())
        .containsExactly(
            new TargetStatus.Job("old", "k", TargetState.UNSUPPORTED, "LegacySource"),
            new TargetStatus.Job("orders", "j", TargetState.EFFECTIVE, "Effective"));
  }

  @Test
  void theBudgetTakesWhatOnlyTheJobKnowsOnceItReports() {
    assertThat(
            world
                .policy("p", "{watermark: {outOfOrderness: null}}")
                .outcome()
                .verdict()
                .isUnknown())
        .isTrue();
    assertThat(world.runsWithAgent("{intervalMs: 1000}").outcome().verdict().message())
        .startsWith("source orders: 5s + 10s + 3 x 1s = 18s");
    assertThat(world.runsWithAgent("{ownOutOfOrdernessMs: 3600000}").standing())
        .isEqualTo("Unknown/BudgetExceeded");
    assertThat(world.liveKeys()).containsOnlyKeys("idle-timeout");
  }

  @Test
  void aJobWithNoRemedyWaitsWithoutBound() {
    world.policy("p", "{watermark: {idleTimeout: null}}").reconcile();
    assertThat(world.runsWithAgent("{}").outcome().status().worstWait()).isEqualTo("unbounded");
    assertThat(world.runsWithAgent("{ownIdleTimeoutMs: 1000}").outcome().status().worstWait())
        .isEqualTo("4.6s");
  }

  @Test
  void anEditThatHangsOnTheJobsOwnValuesWaitsForTheFirstAnswer() {
    world.runsWithAgent("{}").observation = new Observation.Pending();
    assertThat(world.policy("p", "{watermark: {outOfOrderness: null}}").plan().edit().isEmpty())
        .isTrue();
  }

  @Test
  void anIntervalThatTheJobsCodeOverridesIsSaidToBe() {
    world
        .policy("p", "{watermark: {interval: 1s}}")
        .edit("{spec: {job: {state: suspended}}}")
        .reconcile();
    world.edit("{spec: {job: {state: running}}}");
    assertThat(world.runsWithAgent("{intervalMs: 1000}").standing())
        .isEqualTo("Effective/Effective");
    assertThat(world.runsWithAgent("{intervalMs: 50}").standing())
        .isEqualTo("Overridden/Overridden");
  }

  @Test
  void nativeDeliveryIsNeverEffectiveAndNamesWhatItCannotDo() {
    world.policy("p", "{delivery: Native}").edit("{spec: {job: {state: suspended}}}");
    assertThat(world.standing()).isEqualTo("Unsupported/NeedsAgent");
    assertThat(world.configuration().path(FlinkKeys.SQL_IDLE_TIMEOUT).asText()).isEqualTo("10s");
    assertThat(world.plan().agentNeed()).isEmpty();
    world
        .policy("p", "{delivery: Native, watermark: {outOfOrderness: null}}")
        .edit("{spec: {job: {state: running}}}")
        .runsWithoutAgent();
    assertThat(world.outcome().status().message())
        .startsWith("only SQL reads table.exec.source.idle-timeout");
    world.sees(
        job(
            new JobView.Vertex(
                "v", "Source: orders[1] -> Calc[2]", List.of(), true, false, List.of())));
    assertThat(world.standing()).isEqualTo("Injected/NativeUnconfirmed");
  }

  @Test
  void eventsComeOnTransitionsOnly() {
    assertThat(world.runsWithoutAgent().events()).containsExactly("AwaitingRestart");
    assertThat(world.events()).isEmpty();
    assertThat(world.runsWithAgent("{}").events()).containsExactly("Effective");
    world.observation = new Observation.Pending();
    assertThat(world.events()).isEmpty();
    assertThat(world.runsWithAgent("{}").events()).isEmpty();
    assertThat(world.policy("p", "{watermark: {idleTimeout: 5s}}").events())
        .containsExactly("SettingsInjected");
    assertThat(world.runsWithAgent("{}").events()).containsExactly("Effective");
  }
}
