package dev.watermarkpolicy.e2e;

import static dev.watermarkpolicy.e2e.SharedOperator.withinThreePolls;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.databind.JsonNode;
import dev.watermarkpolicy.harness.Api;
import dev.watermarkpolicy.harness.FlinkJob;
import dev.watermarkpolicy.harness.FlinkVersion;
import dev.watermarkpolicy.harness.LiveTraffic;
import dev.watermarkpolicy.harness.Scenario;
import dev.watermarkpolicy.harness.ScenarioRun;
import dev.watermarkpolicy.harness.SharedServers;
import dev.watermarkpolicy.harness.Topic;
import dev.watermarkpolicy.kit.Child;
import dev.watermarkpolicy.kit.Project;
import dev.watermarkpolicy.kit.Wait;
import dev.watermarkpolicy.standin.AuditedJob;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Faults of real jobs, as the operator names them with the agent and without. */
class DiagnosisIT extends FlinkFixture {

  private static final String BOTH_WAYS = "bothWays";
  private static final Duration BUDGET = ofSeconds(10);
  private static final String AUDIT = "mode: Audit, latencyBudget: 10s";

  /** Room for a loaded machine, where a job must not be over its budget. */
  private static final String ROOMY = "mode: Audit, latencyBudget: 40s, lossBudget: 1%";

  static Stream<Arguments> bothWays() {
    return FlinkVersion.underTest().stream()
        .flatMap(version -> Stream.of(arguments(version, false), arguments(version, true)));
  }

  private ScenarioRun run(FlinkVersion version, boolean agent, Scenario scenario) {
    return closeLater(SharedServers.flink(version, agent).run(scenario));
  }

  private static long ago(Duration time) {
    return System.currentTimeMillis() - time.toMillis();
  }

  /** A job that has no watermark is overdue once it has run for the budget. */
  private static void awaitOverdue(ScenarioRun run) {
    run.awaitCaughtUp();
    long started =
        run.job().details().findValues("start-time").stream()
            .mapToLong(JsonNode::asLong)
            .max()
            .orElseThrow();
    Wait.until("the budget to pass", () -> ago(BUDGET.plusSeconds(2)) > started);
  }

  @ParameterizedTest(name = "{0}, agent {1}")
  @MethodSource(BOTH_WAYS)
  void aPartitionThatWasNeverWrittenIsNamedUntilItIsCured(FlinkVersion version, boolean agent) {
    Topic topic = topic("silent", 4);
    ScenarioRun run = run(version, agent, Scenario.of(agent ? Api.SOURCE : Api.SQL, topic));
    topic.fill(ago(ofSeconds(1)), ofMillis(10), 10, 0, 1, 2);
    topic.flow(0, 1, 2);
    awaitOverdue(run);
    // Without the agent, the settings reach the manifest and nothing reads them.
    String enforced = "latencyBudget: 10s, watermark: {outOfOrderness: 1s, idleTimeout: 2s}";
    AuditedJob job = closeLater(SharedOperator.watch(run, agent ? AUDIT : enforced));
    assertThat(withinThreePolls(job, "PartitionSilent!"))
        .contains(topic.name() + "-3 is silent", "idleTimeout");
    if (agent) {
      run.retune("idle-timeout=2s");
      job.window().allow(Integer.MAX_VALUE);
      job.policy().await("the cure", () -> job.policy().is("Healthy"));
      assertThat(job.policy().events())
          .extracting(event -> event.path("reason").asText())
          .containsSubsequence("PartitionSilent", "Recovered");
    } else {
      assertThat(job.policy().target().path("state").asText()).isEqualTo("AwaitingRestart");
      assertThat(job.policy().target().path("message").asText())
          .contains("nothing reads the settings");
    }
  }

  @ParameterizedTest(name = "{0}, agent {1}")
  @MethodSource(BOTH_WAYS)
  void whenAllPartitionsStopNoIdleTimeoutHelps(FlinkVersion version, boolean agent) {
    Topic topic = topic("quiet", 2);
    ScenarioRun run =
        run(version, agent, Scenario.of(Api.SOURCE, topic).settings("idle-timeout=2s"));
    topic.fill(ago(ofSeconds(20)), ofMillis(100), 50, 0, 1);
    awaitOverdue(run);
    assertThat(withinThreePolls(run, AUDIT, "AllPartitionsQuiet!"))
        .contains("no idle timeout helps", "advanceWhenQuiet");
  }

  @ParameterizedTest(name = "{0}, agent {1}")
  @MethodSource(BOTH_WAYS)
  void sixSubtasksOnFourPartitionsHaveTwoToSpare(FlinkVersion version, boolean agent) {
    Topic topic = topic("spare", 4);
    ScenarioRun run =
        run(version, agent, Scenario.of(agent ? Api.ASSIGNER : Api.SOURCE, topic).parallelism(6));
    topic.fill(ago(ofSeconds(1)), ofMillis(10), 10, 0, 1, 2, 3);
    topic.flow(0, 1, 2, 3);
    awaitOverdue(run);
    assertThat(withinThreePolls(run, AUDIT, "SpareSubtasks!"))
        .contains("4 of 6 subtasks", "parallelism to 4");
  }

  @ParameterizedTest(name = "{0}, agent {1}")
  @MethodSource(BOTH_WAYS)
  void aRecordDatedAYearAheadIsNamed(FlinkVersion version, boolean agent) {
    // Flink 1 shows a partition's watermark only where it has a subtask to itself.
    int subtasks = agent || version.atLeast(FlinkVersion.V2_1) ? 1 : 2;
    Topic topic = topic("future", 2);
    ScenarioRun run = run(version, agent, Scenario.of(Api.SOURCE, topic).parallelism(subtasks));
    run.awaitFiredThrough(topic.flow(0, 1).now());
    topic.send(1, ago(Duration.ofDays(-365)));
    run.awaitCaughtUp();
    assertThat(withinThreePolls(run, ROOMY, "WatermarkInFuture!"))
        .contains("364d ahead", "maxFutureSkew", subtasks == 1 ? topic.name() + "-1" : "subtask");
  }

  @ParameterizedTest(name = "{0}, agent {1}")
  @MethodSource(BOTH_WAYS)
  void timestampsOfZeroAndThenInSecondsAreNearTheEpoch(FlinkVersion version, boolean agent) {
    Topic topic = topic("epoch", 1);
    ScenarioRun run = run(version, agent, Scenario.of(Api.SOURCE, topic));
    topic.fill(0, Duration.ZERO, 20, 0);
    run.job().await("a watermark", () -> run.job().watermark() == -1001);
    assertThat(withinThreePolls(run, AUDIT, "WatermarkNearEpoch!"))
        .contains("source " + topic.name(), "likely 0");
    topic.fill(ago(Duration.ZERO) / 1000, ofMillis(1), 20, 0);
    run.awaitWatermarkAbove(0);
    assertThat(withinThreePolls(run, AUDIT, "WatermarkNearEpoch!")).contains("likely in seconds");
  }

  @ParameterizedTest(name = "{0}, agent {1}")
  @MethodSource(BOTH_WAYS)
  void eightHoursAheadIsATimeZoneAndNoAlarm(FlinkVersion version, boolean agent) {
    Topic topic = topic("zone", 2);
    ScenarioRun run =
        run(version, agent, Scenario.of(Api.SOURCE, topic).settings("idle-timeout=10s"));
    run.awaitFiredThrough(topic.flow(ofHours(8), 0, 1).now());
    AuditedJob job = closeLater(SharedOperator.watch(run, ROOMY));
    assertThat(withinThreePolls(job, "WatermarkInFuture")).contains("UTC+08:00", "Asia/Shanghai");
    assertThat(job.policy().condition("Healthy").path("status").asText()).isEqualTo("True");
  }

  @ParameterizedTest(name = "{0}, agent {1}")
  @MethodSource(BOTH_WAYS)
  void onlyTheAgentCountsAJoinsLossAndAfterARestartItLacksItsQuietInput(
      FlinkVersion version, boolean agent) {
    Topic orders = topic("left", 1);
    Topic rates = topic("right", 1);
    ScenarioRun first = run(version, agent, Scenario.of(Api.SOURCE, orders).joinedWith(rates));
    orders.flow(0);
    long start = rates.flow(0).now();
    first.awaitWatermarkAbove(start);
    orders.send(0, start - 60_000);
    assertThat(
            withinThreePolls(
                first,
                ROOMY.replace("1%", "0%"),
                agent ? "LateRecordsDropped!" : "LossNotMeasurable"))
        .contains(agent ? "1 of" : "not measurable", "Interval Join");

    rates.close();
    rates.flush();
    first.awaitMetric("Source__rates.numRecordsOut", rates.sent().size());

    ScenarioRun restored =
        restore(SharedServers.flink(version, agent), first, first.job().stopWithSavepoint());
    FlinkJob job = restored.job();
    job.await(
        "an order",
        () ->
            job.details().at("/vertices").findValues("write-records").stream()
                .anyMatch(count -> count.asLong() > 0));
    Wait.sleep(BUDGET);
    String[] expected =
        agent ? new String[] {"NoWatermark!"} : new String[] {"NoWatermark!", "LossNotMeasurable"};
    assertThat(withinThreePolls(restored, AUDIT, expected))
        .contains("source rates: it has had no record");
  }

  @ParameterizedTest(name = "{0}, agent {1}")
  @MethodSource(BOTH_WAYS)
  void anHourLongBoundIsTooLargeAndOlderRecordsAreStillDropped(
      FlinkVersion version, boolean agent) {
    Topic topic = topic("hour", 1);
    ScenarioRun run = run(version, agent, Scenario.of(Api.SOURCE, topic).bound(ofHours(1)));
    topic.flow(0);
    run.awaitWatermarkAbove(0);
    topic.fill(ago(ofHours(3)), ofMillis(1), 500, 0);
    run.awaitCaughtUp();
    assertThat(withinThreePolls(run, ROOMY, "BoundTooLarge!", "LateRecordsDropped!"))
        .contains("lower spec.watermark.outOfOrderness", "500 of");
  }

  @ParameterizedTest(name = "{0}, agent {1}")
  @MethodSource(BOTH_WAYS)
  void aHealthyJobWithAnIdlePartitionAndASpareSubtaskRaisesNoAlarm(
      FlinkVersion version, boolean agent) {
    Topic topic = topic("healthy", 3);
    LiveTraffic flow = topic.flow(0);
    Scenario job = Scenario.of(agent ? Api.SQL : Api.SOURCE, topic).parallelism(4);
    Scenario idling = agent ? job.settings("idle-timeout=2s") : job.flinkIdleness(ofSeconds(2));
    ScenarioRun run = run(version, agent, idling);
    run.awaitFiredThrough(flow.now());
    SharedOperator.assertNoAlarm(run, "mode: Audit, latencyBudget: 15s, lossBudget: 1%", "Healthy");
  }

  @ParameterizedTest(name = "{0}, agent {1}")
  @MethodSource(BOTH_WAYS)
  void aBacklogRaisesNoAlarmBehindSlowWorkOrBackpressure(FlinkVersion version, boolean agent) {
    Topic topic = topic("backlog", 4);
    topic.fill(ago(ofHours(1)), ofMillis(100), 15_000, 0, 1, 2, 3);
    Scenario slowJob = Scenario.of(Api.SOURCE, topic).chainedWork(ofMillis(10));
    Scenario pressedJob = Scenario.of(Api.SOURCE, topic).downstreamWork(ofMillis(10));
    ScenarioRun slow = run(version, agent, slowJob.settings("idle-timeout=2s"));
    ScenarioRun pressed = run(version, agent, pressedJob.settings("idle-timeout=2s"));
    for (ScenarioRun run : List.of(slow, pressed)) {
      run.job().await("a record", () -> run.job().recordsRead() > 0);
      SharedOperator.assertNoAlarm(run, AUDIT, "CatchingUp");
    }
  }

  @OnEachVersion
  void thePluginDrawsAStalledJob(FlinkVersion version) {
    Topic topic = topic("drawn", 2);
    topic.fill(ago(ofSeconds(30)), ofMillis(100), 10, 0, 1);
    topic.flow(0);
    Scenario scenario = Scenario.of(Api.SOURCE, topic);
    ScenarioRun run = withoutAgent(version, scenario);
    run.awaitCaughtUp();
    String plugin = Project.ROOT.resolve("kubectl-watermark").toString();
    String rest = run.job().rest().uri().toString();
    List<String> command =
        List.of(plugin, "explain", scenario.name(), "--rest", rest, "--latency-budget", "20s");
    Child explain = Child.start("explain", command, Map.of());
    assertThat(explain.exitCode()).as("%s", explain).isOne();
    assertThat(explain.output())
        .containsPattern(topic.name() + "-1 .* silent .*<- holds the job back")
        .containsOnlyOnce("<- holds")
        .contains("PartitionSilent");
  }
}
