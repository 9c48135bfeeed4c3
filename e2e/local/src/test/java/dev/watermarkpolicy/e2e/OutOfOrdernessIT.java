package dev.watermarkpolicy.e2e;

import static dev.watermarkpolicy.e2e.Runs.says;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;

import dev.watermarkpolicy.harness.Api;
import dev.watermarkpolicy.harness.FlinkVersion;
import dev.watermarkpolicy.harness.ScenarioRun;
import dev.watermarkpolicy.harness.Topic;
import dev.watermarkpolicy.kit.Wait;

/** A job's own bound is replaced to the millisecond. */
class OutOfOrdernessIT extends FlinkFixture {
  private static final long HOUR = ofHours(1).toMillis();

  @FlinkTest("`outOfOrderness`: a job coded with one hour follows 3 s, then 10 s, then its own")
  void aOneHourBoundFollowsThePolicy(FlinkVersion version, Api api) {
    Topic topic = topic("bound", 4);
    ScenarioRun control = withoutAgent(version, job(api, topic).bound(ofHours(1)));
    ScenarioRun ours = withAgent(version, job(api, topic).bound(ofHours(1)), "out-of-orderness=3s");
    long start = System.currentTimeMillis() - 60_000;
    topic.sendToAll(start);
    topic.sendToAll(start + 10_000);
    ours.awaitWatermark(start + 7000);
    control.awaitWatermark(start + 10_000 - HOUR);
    ours.awaitReports(says("ownOutOfOrdernessMs", HOUR).and(says("outOfOrdernessMs", 3000)));

    ours.retune("out-of-orderness=10s");
    ours.awaitReports(says("outOfOrdernessMs", 10_000));
    topic.sendToAll(start + 20_000);
    ours.awaitWatermark(start + 10_000);
    long nineSecondsLate = start + 11_000;
    topic.sendToAll(nineSecondsLate);
    topic.sendToAll(start + 30_000);
    ours.assertExactThrough(nineSecondsLate);
    ours.awaitWatermark(start + 20_000);

    ours.retune();
    ours.awaitReports(says("outOfOrdernessMs", HOUR));
    topic.sendToAll(start + 50_000);
    control.awaitWatermark(start + 50_000 - HOUR);
    ours.awaitCaughtUp();
    Wait.sleep(ofSeconds(2));
    ours.awaitWatermark(start + 20_000);
    control.assertStalled();
  }

  /**
   * Before 2.2 the agent must see the rowtime to read the bound, and here another task makes it.
   */
  @FlinkTest(
      value = "A SQL bound that can't be read is reported, until `declaredOutOfOrderness` gives it",
      apis = Api.SQL,
      until = FlinkVersion.V2_1)
  void anUnreadableBoundMustBeDeclared(FlinkVersion version, Api api) {
    Topic topic = topic("declared", 4);
    ScenarioRun run =
        withAgent(
            version,
            job(api, topic).bound(ofHours(1)).flink("pipeline.operator-chaining", "false"),
            "out-of-orderness=3s");
    long start = System.currentTimeMillis() - 60_000;
    topic.sendToAll(start);
    run.awaitReports(says("unsupported/out-of-orderness", "BoundUnknown"));
    run.awaitWatermark(start - HOUR);

    run.retune("out-of-orderness=3s", "declared-out-of-orderness=1h");
    run.awaitReports(says("outOfOrdernessMs", 3000).and(report -> !report.has("unsupported")));
    topic.sendToAll(start + 10_000);
    run.awaitWatermark(start + 7000);
    run.assertExactThrough(start);
  }
}
