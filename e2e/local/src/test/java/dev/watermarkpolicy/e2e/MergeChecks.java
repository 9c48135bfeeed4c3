package dev.watermarkpolicy.e2e;

import static java.time.Duration.ofSeconds;

import dev.watermarkpolicy.cases.Bursts;
import dev.watermarkpolicy.cases.RulesAtTheEndOfTime;
import dev.watermarkpolicy.cases.UnionWithOneBehind;
import dev.watermarkpolicy.harness.Api;
import dev.watermarkpolicy.harness.FlinkCluster;
import dev.watermarkpolicy.harness.ScenarioRun;
import dev.watermarkpolicy.kit.Wait;
import java.util.List;

/** Cases that must hold on one TaskManager and on two. Each runs beside a control. */
record MergeChecks(FlinkCluster withAgent, FlinkCluster plain) {
  static final String IDLE = "idle-timeout=3s";

  /** Covers the moments for which a loaded machine holds up the test's own producer. */
  static final String LAG = "max-producer-lag=3s";

  /** The control has no idleness, under which such a job loses nothing either. */
  void bursts(Api api) {
    try (Bursts bursts = new Bursts();
        ScenarioRun control = plain.run(bursts.job(api));
        ScenarioRun periodic = withAgent.run(bursts.job(api).settings(IDLE));
        ScenarioRun perEvent = withAgent.run(bursts.job(api).settings(IDLE, "emit=PerEvent"))) {
      perEvent.awaitAllIdle();
      List<ScenarioRun> runs = List.of(control, periodic, perEvent);
      long last = bursts.play(runs);
      runs.forEach(run -> run.assertExactThrough(last));
    }
  }

  void union(Api api, UnionWithOneBehind union) {
    try (union;
        ScenarioRun control = plain.run(union.job(api).flinkIdleness(ofSeconds(3)));
        ScenarioRun ours =
            withAgent.run(union.job(api).settings(IDLE, LAG).secondSettings(IDLE, LAG))) {
      ours.awaitAllIdle();
      // The usual delay must be learned from a flow that is short beside the silence before it.
      Wait.sleep(ofSeconds(22));
      union.duringPause(
          since -> {
            ours.awaitWatermarkAbove(since + 3000);
            control.awaitWatermarkAbove(since + 240_000);
          });
      long last = union.play(List.of(ours));
      ours.assertExactThrough(last);
      control.assertLoses(last);
    }
  }

  void rulesAtTheEndOfTime(Api api) {
    try (RulesAtTheEndOfTime rules = new RulesAtTheEndOfTime();
        ScenarioRun ours = withAgent.run(rules.job(api).settings(IDLE));
        ScenarioRun both = withAgent.run(rules.job(api).settings(IDLE).secondSettings(IDLE));
        ScenarioRun control =
            Runs.withoutAgent(plain.version(), rules.job(api).flinkIdleness(ofSeconds(3)))) {
      long last = rules.play(List.of(ours, both));
      ours.assertExactThrough(last);
      both.assertExactThrough(last);
      control.awaitWatermarkAbove(Long.MAX_VALUE / 2);
    }
  }
}
