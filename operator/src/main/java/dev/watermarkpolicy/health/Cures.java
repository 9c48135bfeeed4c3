package dev.watermarkpolicy.health;

import static java.util.Objects.requireNonNullElse;

import dev.watermarkpolicy.policy.SilenceWait;
import dev.watermarkpolicy.policy.SourceTiming;
import dev.watermarkpolicy.protocol.Durations;
import dev.watermarkpolicy.protocol.Setting;
import dev.watermarkpolicy.sample.Sample;
import java.time.Duration;
import java.util.Collections;
import java.util.List;

/** The policy changes that diagnoses propose, with values that fit the budget. */
final class Cures {
  private Cures() {}

  static String idleTimeout(SourceFacts c) {
    return timeout(c, Setting.IDLE_TIMEOUT);
  }

  static String advanceWhenQuiet(SourceFacts c) {
    return timeout(c, Setting.QUIET_AFTER) + ", or send heartbeats with timestamp: WallClock";
  }

  static String lowerBound(SourceFacts c) {
    return "lower spec.watermark.outOfOrderness"
        + silenceWait(c)
            .largestBound(c.validated.latencyBudget())
            .map(most -> " (up to " + Durations.show(most) + " fits the budget)")
            .orElse(" and idleTimeout")
        + "; the recommendation says how low the data allows";
  }

  private static String timeout(SourceFacts c, Setting setting) {
    String unknownBound = c.bound() == Sample.UNKNOWN ? ", less the job's bound," : "";
    return "set spec.watermark."
        + setting.field()
        + silenceWait(c)
            .longestTimeout(c.validated.latencyBudget())
            .map(most -> " (up to " + Durations.show(most) + unknownBound + " fits the budget)")
            .orElse(", and make room for it with a lower outOfOrderness or a higher latencyBudget");
  }

  private static SilenceWait silenceWait(SourceFacts c) {
    SourceTiming timing = c.source.timing();
    Duration lag = c.validated.maxProducerLag();
    if (timing == null) {
      return new SilenceWait(Duration.ZERO, lag, Duration.ZERO, SourceTiming.DEFAULT_INTERVAL);
    }
    Duration timeout =
        Collections.max(
            List.of(
                requireNonNullElse(timing.idleTimeout(), Duration.ZERO),
                requireNonNullElse(timing.quietWait(), Duration.ZERO)));
    return new SilenceWait(
        requireNonNullElse(timing.bound(), Duration.ZERO), lag, timeout, timing.interval());
  }
}
