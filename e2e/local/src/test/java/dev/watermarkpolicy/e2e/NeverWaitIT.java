package dev.watermarkpolicy.e2e;

import static dev.watermarkpolicy.e2e.MergeChecks.IDLE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.watermarkpolicy.harness.Api;
import dev.watermarkpolicy.harness.FlinkVersion;
import dev.watermarkpolicy.harness.LiveTraffic;
import dev.watermarkpolicy.harness.Scenario;
import dev.watermarkpolicy.harness.ScenarioRun;
import dev.watermarkpolicy.harness.Topic;
import java.time.Duration;
import java.util.function.Supplier;

/** Dimension tables and control streams, which are seldom written. */
class NeverWaitIT extends FlinkFixture {
  private static final String NEVER_WAIT = "never-wait=true";

  @FlinkTest(
      value = "`idleTimeout` and `neverWait`: a temporal join with a table written 3 h ago",
      apis = {Api.SQL, Api.SQL_ASSIGNER})
  void aTemporalJoin(FlinkVersion version, Api api) {
    Topic orders = topic("orders", 2);
    Topic rates = topic("rates", 1);
    long latest = System.currentTimeMillis() - Duration.ofHours(3).toMillis();
    rates.fill(latest - 19_999_000, Duration.ofSeconds(1), 20_000, 0);
    // Orders are waiting from the start, and only a row that meets the latest rate is counted.
    LiveTraffic flow = orders.flow(0, 1);
    Supplier<Scenario> job =
        () -> Scenario.of(api, orders).joinedWithVersion(rates, latest).parallelism(2);
    ScenarioRun control = withoutAgent(version, job.get());
    ScenarioRun idle = withAgent(version, job.get().secondSettings(IDLE));
    ScenarioRun never = withAgent(version, job.get().secondSettings(NEVER_WAIT));
    long last = flow.now() + 3000;
    idle.assertExactThrough(last);
    never.assertExactThrough(last);
    assertThat(control.windows()).isEmpty();
  }

  @FlinkTest(value = "`neverWait`: a broadcast stream with `noWatermarks()`", apis = Api.SOURCE)
  void aBroadcastStreamWithoutWatermarks(FlinkVersion version, Api api) {
    Topic events = topic("events", 2);
    Topic rules = topic("rules", 2);
    Supplier<Scenario> job =
        () ->
            Scenario.of(api, events).withRules(rules, Scenario.RuleWatermarks.NONE).parallelism(2);
    ScenarioRun control = withoutAgent(version, job.get());
    ScenarioRun ours = withAgent(version, job.get().secondSettings(NEVER_WAIT));
    LiveTraffic flow = events.flow(0, 1);
    ours.assertExactThrough(flow.now());
    rules.flow(0);
    ours.assertExactThrough(flow.now() + 3000);
    assertThat(control.windows()).isEmpty();
  }
}
