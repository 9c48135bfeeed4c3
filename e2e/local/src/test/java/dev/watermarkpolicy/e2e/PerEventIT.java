package dev.watermarkpolicy.e2e;

import static dev.watermarkpolicy.e2e.Runs.says;
import static java.time.Duration.ofSeconds;

import dev.watermarkpolicy.harness.Api;
import dev.watermarkpolicy.harness.FlinkVersion;
import dev.watermarkpolicy.harness.Scenario;
import dev.watermarkpolicy.harness.ScenarioRun;
import dev.watermarkpolicy.harness.Topic;
import dev.watermarkpolicy.kit.Wait;

/** With an hour between periodic watermarks, only a record can move the watermark. */
class PerEventIT extends FlinkFixture {
  @FlinkTest("`emit: PerEvent`: switched on and off live, each record moves the watermark")
  void eachRecordEmitsAWatermark(FlinkVersion version, Api api) {
    Topic topic = topic("sparse", 4);
    ScenarioRun control = withAgent(version, hourly(api, topic));
    ScenarioRun ours = withAgent(version, hourly(api, topic));
    ours.retune("emit=PerEvent");
    ours.awaitReports(says("emit", "PerEvent"));
    long start = System.currentTimeMillis() - 60_000;
    topic.sendToAll(start);
    topic.sendToAll(start + 5000);

    ours.awaitWatermark(start + 4000);
    ours.assertExactThrough(start);
    control.assertStalled();

    ours.retune();
    ours.awaitReports(says("emit", "PerEvent").negate());
    topic.sendToAll(start + 10_000);
    ours.awaitCaughtUp();
    Wait.sleep(ofSeconds(2));
    ours.awaitWatermark(start + 4000);
  }

  private static Scenario hourly(Api api, Topic topic) {
    return job(api, topic).flink("pipeline.auto-watermark-interval", "1 h");
  }
}
