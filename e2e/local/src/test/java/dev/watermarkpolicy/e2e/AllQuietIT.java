package dev.watermarkpolicy.e2e;

import static dev.watermarkpolicy.e2e.Runs.says;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.watermarkpolicy.harness.Api;
import dev.watermarkpolicy.harness.FlinkVersion;
import dev.watermarkpolicy.harness.LiveTraffic;
import dev.watermarkpolicy.harness.ScenarioRun;
import dev.watermarkpolicy.harness.Topic;
import dev.watermarkpolicy.kit.Wait;

/** Every partition stops, so no record is left to close the last windows. */
class AllQuietIT extends FlinkFixture {
  private static final String[] ADVANCE = {
    "advance-when-quiet.after=2s", "advance-when-quiet.hold-back=3s"
  };

  @FlinkTest("`advanceWhenQuiet`: added live, closes the last windows, which no idle timeout does")
  void theLastWindowsClose(FlinkVersion version, Api api) {
    Topic topic = topic("quiet", 4);
    ScenarioRun control = withAgent(version, job(api, topic), "idle-timeout=1s");
    ScenarioRun ours = withAgent(version, job(api, topic));
    long last = System.currentTimeMillis();
    topic.fill(last - 4000, ofMillis(100), 41, 0, 1, 2, 3);
    ours.awaitWatermark(last - 1000);

    ours.retune(ADVANCE);
    ours.assertExactThrough(last);
    assertThat(ours.job().watermark()).isLessThanOrEqualTo(System.currentTimeMillis() - 3000);

    Wait.sleep(ofSeconds(3));
    control.awaitWatermark(last - 1000);
    assertThat(control.firedThrough(last)).isFalse();

    LiveTraffic resumed = topic.flow(0, 1, 2, 3);
    ours.assertExactThrough(resumed.now() + 2000);
  }

  @FlinkTest(
      value = "`advanceWhenQuiet`: waits for a first record, and keeps to a backfill's own time",
      apis = {Api.SOURCE, Api.ASSIGNER})
  void aBackfillIsNotOvertaken(FlinkVersion version, Api api) {
    Topic topic = topic("backfill", 4);
    ScenarioRun control =
        withoutAgent(version, job(api, topic).clockWhenQuietGenerator(ofSeconds(2), ofSeconds(3)));
    ScenarioRun ours = withAgent(version, job(api, topic), ADVANCE);
    ours.awaitReports(says("quietAfterMs", 2000));
    Wait.sleep(ofSeconds(4));
    assertThat(ours.job().watermark()).isEqualTo(Long.MIN_VALUE);

    LiveTraffic first = topic.flow(ofHours(-1), 0, 1, 2, 3);
    ours.awaitFiredThrough(first.now());
    first.close();
    ours.assertExactThrough(topic.sent().get(topic.sent().size() - 1));

    long end = topic.flow(ofHours(-1), 0, 1, 2, 3).now() + 2000;
    ours.assertExactThrough(end);
    assertThat(control.lostOnceCaughtUp(end)).isPositive();
  }
}
