package dev.watermarkpolicy.e2e;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.watermarkpolicy.harness.Api;
import dev.watermarkpolicy.harness.FlinkVersion;
import dev.watermarkpolicy.harness.Scenario;
import dev.watermarkpolicy.harness.ScenarioRun;
import dev.watermarkpolicy.harness.Topic;

/** A backlog is read slowly, one partition after another, so the waiting ones look silent. */
class ReplayIT extends FlinkFixture {
  private static final int PER_PARTITION = 6000;

  @FlinkTest(
      value = "`idleTimeout` and `advanceWhenQuiet`: a slow replay of 24,000 records loses none",
      apis = Api.SOURCE)
  void aReplayLosesNothing(FlinkVersion version, Api api) {
    Topic topic = topic("replay", 4);
    long start = System.currentTimeMillis() - 60_000;
    long last = start + (PER_PARTITION - 1) * 10;
    topic.fill(start, ofMillis(10), PER_PARTITION, 0, 1, 2, 3);
    ScenarioRun control = withoutAgent(version, slow(api, topic).flinkIdleness(ofSeconds(5)));
    ScenarioRun idle = withAgent(version, slow(api, topic), "idle-timeout=5s");
    ScenarioRun quiet =
        withAgent(
            version,
            slow(api, topic),
            "advance-when-quiet.after=2s",
            "advance-when-quiet.hold-back=2s");
    control.awaitCaughtUp();
    idle.awaitCaughtUp();
    quiet.assertExactThrough(last);
    topic.sendToAll(last + 5000);

    idle.assertExactThrough(last);
    control.awaitWatermarkAbove(last);
    assertThat(control.counts(last).lost()).isGreaterThan(PER_PARTITION);
  }

  private static Scenario slow(Api api, Topic topic) {
    return Scenario.of(api, topic).chainedWork(ofMillis(1));
  }
}
