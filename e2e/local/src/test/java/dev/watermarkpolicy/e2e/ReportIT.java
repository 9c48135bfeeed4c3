package dev.watermarkpolicy.e2e;

import static dev.watermarkpolicy.e2e.Runs.says;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThatObject;

import com.fasterxml.jackson.databind.JsonNode;
import dev.watermarkpolicy.harness.Api;
import dev.watermarkpolicy.harness.FlinkVersion;
import dev.watermarkpolicy.harness.Scenario;
import dev.watermarkpolicy.harness.ScenarioRun;
import dev.watermarkpolicy.harness.Topic;
import dev.watermarkpolicy.kit.Wait;

/** A setting that a job never reads is reported as such, and the job runs as written. */
class ReportIT extends FlinkFixture {
  @FlinkTest("Every subtask reports its source's name, and its own and effective settings")
  void reportsOwnAndEffectiveSettings(FlinkVersion version, Api api) {
    Topic topic = topic("report", 1);
    Scenario scenario =
        Scenario.of(api, topic).parallelism(2).bound(ofSeconds(7)).flinkIdleness(ofSeconds(60));
    ScenarioRun run = withAgent(version, scenario, "idle-timeout=10s");
    run.awaitReports(says("idleTimeoutMs", 10_000));
    run.job().await("two reports", () -> run.awaitReports(any -> true).size() == 2);

    for (JsonNode report : run.awaitReports(says("idleTimeoutMs", 10_000))) {
      assertThatObject(report)
          .matches(says("source", scenario.name()), "source")
          .matches(says("intervalMs", 200), "interval")
          .matches(says("ownIdleTimeoutMs", 60_000), "own idle timeout")
          .matches(says("maxFutureSkewMs", 300_000), "default skew")
          .matches(it -> !it.has("unsupported"), "nothing unsupported");
    }
  }

  @FlinkTest(
      value = "A legacy `addSource` consumer is reported, and left as written",
      apis = Api.LEGACY,
      until = FlinkVersion.V1_20)
  void aLegacySourceIsNotReached(FlinkVersion version, Api api) {
    Topic topic = topic("legacy", 4);
    ScenarioRun run = withAgent(version, job(api, topic), "idle-timeout=1s");
    topic.flow(0, 1, 2);

    run.awaitReports(says("kind", "Legacy").and(report -> !report.has("idleTimeoutMs")));
    Wait.sleep(ofSeconds(5));
    run.assertStalled();
  }

  @FlinkTest(
      value = "A custom generator gets `idleTimeout`, and its bound is reported as unknown",
      apis = {Api.SOURCE, Api.ASSIGNER})
  void aCustomGeneratorKeepsItsBound(FlinkVersion version, Api api) {
    Topic topic = topic("custom", 4);
    ScenarioRun run =
        withAgent(
            version,
            job(api, topic).customGenerator().bound(ofSeconds(5)),
            "idle-timeout=2s",
            "out-of-orderness=1s");
    long now = System.currentTimeMillis();
    topic.fill(now - 10_000, ofSeconds(1), 11, 0, 1, 2);

    run.awaitReports(says("unsupported/out-of-orderness", "CustomGenerator"));
    run.awaitWatermark(now - 5000);
    run.assertExactThrough(now - 7000);
  }

  @FlinkTest(
      value = "A watermark interval of 0 is reported",
      apis = {Api.SOURCE, Api.SQL})
  void noTimerMeansNoIdleTimeout(FlinkVersion version, Api api) {
    Topic topic = topic("no_timer", 4);
    ScenarioRun run =
        withAgent(
            version,
            job(api, topic).flink("pipeline.auto-watermark-interval", "0 ms"),
            "idle-timeout=1s");
    run.awaitReports(says("unsupported/idle-timeout", "WatermarksDisabled"));
  }
}
