package dev.watermarkpolicy.e2e;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.watermarkpolicy.harness.Api;
import dev.watermarkpolicy.harness.FlinkJob;
import dev.watermarkpolicy.harness.FlinkVersion;
import dev.watermarkpolicy.harness.LiveTraffic;
import dev.watermarkpolicy.harness.Scenario;
import dev.watermarkpolicy.harness.ScenarioRun;
import dev.watermarkpolicy.harness.SharedServers;
import dev.watermarkpolicy.harness.Topic;
import dev.watermarkpolicy.kit.Wait;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Faults as the operator reports them in a policy's status. These run only to be recorded. */
@ParameterizedClass(name = "{0}, agent {1}")
@MethodSource("withAndWithoutAgent")
class StatusScenarios extends ExplainFixture {
  /** Leaves room for a loaded machine, where a job must not be over its budget. */
  private static final String ROOMY_AUDIT = "mode: Audit, latencyBudget: 40s, lossBudget: 1%";

  StatusScenarios(FlinkVersion version, boolean agent) {
    super(version, agent);
  }

  @Test
  void allPartitionsStop() {
    Topic topic = topic("quiet", 2);
    ScenarioRun run = start(Scenario.of(Api.SOURCE, topic).settings("idle-timeout=2s"));
    topic.fill(ago(ofSeconds(20)), ofMillis(100), 50, 0, 1);
    awaitOverdue(run);
    assertThat(withinThreePolls(run, AUDIT, "AllPartitionsQuiet!"))
        .contains("no idle timeout helps", agent ? "advanceWhenQuiet" : "Observe");
  }

  @Test
  void moreSubtasksThanPartitions() {
    Topic topic = topic("spare", 4);
    ScenarioRun run = start(Scenario.of(agent ? Api.ASSIGNER : Api.SOURCE, topic).parallelism(6));
    topic.fill(ago(ofSeconds(1)), ofMillis(10), 10, 0, 1, 2, 3);
    topic.flow(0, 1, 2, 3);
    awaitOverdue(run);
    assertThat(withinThreePolls(run, AUDIT, "SpareSubtasks!"))
        .contains("4 of 6 subtasks", agent ? "idleTimeout" : "Observe");
  }

  @Test
  void oneRecordDatedNextYear() {
    // Flink 1 shows a partition's watermark only where it has a subtask to itself.
    int subtasks = agent || version.atLeast(FlinkVersion.V2_1) ? 1 : 2;
    Topic topic = topic("future", 2);
    ScenarioRun run = start(Scenario.of(Api.SOURCE, topic).parallelism(subtasks));
    run.awaitFiredThrough(topic.flow(0, 1).now());
    topic.send(1, ago(Duration.ofDays(-365)));
    run.awaitCaughtUp();
    assertThat(withinThreePolls(run, ROOMY_AUDIT, "WatermarkInFuture!"))
        .contains(
            "364d ahead",
            agent ? "maxFutureSkew" : "Observe",
            subtasks == 1 ? topic.name() + "-1" : "subtask");
  }

  @Test
  void timestampsOfZeroThenInSeconds() {
    Topic topic = topic("epoch", 1);
    ScenarioRun run = start(Scenario.of(Api.SOURCE, topic));
    topic.fill(0, Duration.ZERO, 20, 0);
    run.job().await("a watermark", () -> run.job().watermark() == -1001);
    assertThat(withinThreePolls(run, AUDIT, "WatermarkNearEpoch!"))
        .contains("source " + topic.name(), "likely 0");
    topic.fill(ago(Duration.ZERO) / 1000, ofMillis(1), 20, 0);
    run.awaitWatermarkAbove(0);
    assertThat(withinThreePolls(run, AUDIT, "WatermarkNearEpoch!")).contains("likely in seconds");
  }

  @Test
  void timestampsInEasternTimeZone() {
    Topic topic = topic("zone", 2);
    ScenarioRun run = start(Scenario.of(Api.SOURCE, topic).settings("idle-timeout=10s"));
    run.awaitFiredThrough(topic.flow(ofHours(8), 0, 1).now());
    RecordedWatch job = watch(run, ROOMY_AUDIT);
    assertThat(job.withinThreePolls("WatermarkInFuture")).contains("UTC+08:00", "Asia/Shanghai");
    assertThat(job.policy().condition("Healthy").path("status").asText()).isEqualTo("True");
  }

  @Test
  void joinLosesRecordThenRestartsWithQuietInput() {
    Topic orders = topic("left", 1);
    Topic rates = topic("right", 1);
    ScenarioRun first = start(Scenario.of(Api.SOURCE, orders).joinedWith(rates));
    orders.flow(0);
    long start = rates.flow(0).now();
    first.awaitWatermarkAbove(start);
    orders.send(0, start - 60_000);
    assertThat(
            withinThreePolls(
                first,
                ROOMY_AUDIT.replace("1%", "0%"),
                agent ? "LateRecordsDropped!" : "LossNotMeasurable"))
        .contains(agent ? "1 of" : "not measurable", "Interval Join");

    rates.close();
    rates.flush();
    first.awaitMetric("Source__rates.numRecordsOut", rates.sent().size());

    ScenarioRun restored = restart(SharedServers.flink(version, agent), first);
    FlinkJob job = restored.job();
    recorder.record(job);
    job.await(
        "an order",
        () ->
            job.details().at("/vertices").findValues("write-records").stream()
                .anyMatch(count -> count.asLong() > 0));
    Wait.sleep(AUDIT_BUDGET);
    String[] expected =
        agent ? new String[] {"NoWatermark!"} : new String[] {"NoWatermark!", "LossNotMeasurable"};
    assertThat(withinThreePolls(restored, AUDIT, expected))
        .contains("source rates: it has had no record");
  }

  @Test
  void hourLongBoundAndOlderRecords() {
    Topic topic = topic("hour", 1);
    ScenarioRun run = start(Scenario.of(Api.SOURCE, topic).bound(ofHours(1)));
    topic.flow(0);
    run.awaitWatermarkAbove(0);
    topic.fill(ago(ofHours(3)), ofMillis(1), 500, 0);
    run.awaitCaughtUp();
    assertThat(withinThreePolls(run, ROOMY_AUDIT, "BoundTooLarge!", "LateRecordsDropped!"))
        .contains(agent ? "No setting fits" : "Observe", "500 of");
  }

  @Test
  void healthyJobWithIdlePartitionAndSpareSubtask() {
    Topic topic = topic("healthy", 3);
    LiveTraffic flow = topic.flow(0);
    Scenario job = Scenario.of(agent ? Api.SQL : Api.SOURCE, topic).parallelism(4);
    Scenario idling = agent ? job.settings("idle-timeout=2s") : job.flinkIdleness(ofSeconds(2));
    ScenarioRun run = start(idling);
    run.awaitFiredThrough(flow.now());
    assertNoAlarm(run, "mode: Audit, latencyBudget: 15s, lossBudget: 1%", "Healthy");
  }

  @Test
  void backlogBehindSlowWorkOrBackpressure() {
    Topic topic = topic("backlog", 4);
    topic.fill(ago(ofHours(1)), ofMillis(100), 15_000, 0, 1, 2, 3);
    Scenario slowJob = Scenario.of(Api.SOURCE, topic).chainedWork(ofMillis(10));
    Scenario pressedJob = Scenario.of(Api.SOURCE, topic).downstreamWork(ofMillis(10));
    ScenarioRun slow = start(slowJob.settings("idle-timeout=2s"));
    ScenarioRun pressed = start(pressedJob.settings("idle-timeout=2s"));
    for (ScenarioRun run : List.of(slow, pressed)) {
      run.job().await("a record", () -> run.job().recordsRead() > 0);
      assertNoAlarm(run, AUDIT, "CatchingUp");
    }
  }
}
