package dev.watermarkpolicy.e2e;

import static dev.watermarkpolicy.e2e.Runs.assertExactThrough;
import static dev.watermarkpolicy.e2e.Runs.assertStalled;
import static dev.watermarkpolicy.e2e.Runs.awaitWatermark;
import static dev.watermarkpolicy.e2e.Runs.job;
import static dev.watermarkpolicy.e2e.Runs.says;
import static dev.watermarkpolicy.e2e.Runs.sendToAll;
import static dev.watermarkpolicy.e2e.Runs.withAgent;
import static dev.watermarkpolicy.e2e.Runs.withoutAgent;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;

import dev.watermarkpolicy.harness.Api;
import dev.watermarkpolicy.harness.FlinkVersion;
import dev.watermarkpolicy.harness.ScenarioRun;
import dev.watermarkpolicy.harness.SharedServers;
import dev.watermarkpolicy.harness.Topic;
import dev.watermarkpolicy.kit.Wait;

/** A job's own bound is replaced to the millisecond. */
class OutOfOrdernessIT {
  private static final long HOUR = ofHours(1).toMillis();

  @FlinkTest("`outOfOrderness`: a job coded with one hour follows 3 s, then 10 s, then its own")
  void aOneHourBoundFollowsThePolicy(FlinkVersion version, Api api) {
    try (Topic topic = SharedServers.kafka().topic("bound", 4);
        ScenarioRun control = withoutAgent(version, job(api, topic).bound(ofHours(1)));
        ScenarioRun ours =
            withAgent(version, job(api, topic).bound(ofHours(1)), "out-of-orderness=3s")) {
      long start = System.currentTimeMillis() - 60_000;
      sendToAll(topic, start);
      sendToAll(topic, start + 10_000);
      awaitWatermark(ours, api, start + 7000);
      awaitWatermark(control, api, start + 10_000 - HOUR);
      ours.awaitReports(says("ownOutOfOrdernessMs", HOUR).and(says("outOfOrdernessMs", 3000)));

      ours.retune("out-of-orderness=10s");
      ours.awaitReports(says("outOfOrdernessMs", 10_000));
      sendToAll(topic, start + 20_000);
      awaitWatermark(ours, api, start + 10_000);
      long nineSecondsLate = start + 11_000;
      sendToAll(topic, nineSecondsLate);
      sendToAll(topic, start + 30_000);
      assertExactThrough(ours, nineSecondsLate);
      awaitWatermark(ours, api, start + 20_000);

      ours.retune();
      ours.awaitReports(says("outOfOrdernessMs", HOUR));
      sendToAll(topic, start + 50_000);
      awaitWatermark(control, api, start + 50_000 - HOUR);
      ours.awaitCaughtUp();
      Wait.sleep(ofSeconds(2));
      awaitWatermark(ours, api, start + 20_000);
      assertStalled(control);
    }
  }

  /**
   * Before 2.2 the agent must see the rowtime to read the bound, and here another task makes it.
   */
  @FlinkTest(
      value = "A SQL bound that can't be read is reported, until `declaredOutOfOrderness` gives it",
      apis = Api.SQL,
      until = FlinkVersion.V2_1)
  void anUnreadableBoundMustBeDeclared(FlinkVersion version, Api api) {
    try (Topic topic = SharedServers.kafka().topic("declared", 4);
        ScenarioRun run =
            withAgent(
                version,
                job(api, topic).bound(ofHours(1)).flink("pipeline.operator-chaining", "false"),
                "out-of-orderness=3s")) {
      long start = System.currentTimeMillis() - 60_000;
      sendToAll(topic, start);
      run.awaitReports(says("unsupported/out-of-orderness", "BoundUnknown"));
      awaitWatermark(run, api, start - HOUR);

      run.retune("out-of-orderness=3s", "declared-out-of-orderness=1h");
      run.awaitReports(says("outOfOrdernessMs", 3000).and(report -> !report.has("unsupported")));
      sendToAll(topic, start + 10_000);
      awaitWatermark(run, api, start + 7000);
      assertExactThrough(run, start);
    }
  }
}
