package dev.watermarkpolicy.health;

import static java.util.Objects.requireNonNullElse;

import dev.watermarkpolicy.policy.Durations;
import dev.watermarkpolicy.policy.SourceTiming;
import dev.watermarkpolicy.sample.Sample;
import java.time.Duration;

/** The policy changes that diagnoses propose, with values that fit the budget. */
final class Cures {

  private Cures() {}

  static String idleTimeout(SourceCase c) {
    long lag = c.terms.maxProducerLag().toMillis();
    return setting(c, "idleTimeout", room(c) - lag, Math.max(lag, 1));
  }

  static String advanceWhenQuiet(SourceCase c) {
    return setting(
            c, "advanceWhenQuiet.after", room(c), Math.max(c.terms.maxProducerLag().toMillis(), 1))
        + ", or send heartbeats with timestamp: WallClock";
  }

  static String lowerBound(SourceCase c) {
    SourceTiming timing = c.source.timing();
    Duration idle =
        timing == null ? Duration.ZERO : requireNonNullElse(timing.idleTimeout(), Duration.ZERO);
    long most = c.budget - c.terms.maxProducerLag().toMillis() - idle.toMillis() - 3 * interval(c);
    return "lower spec.watermark.outOfOrderness"
        + (most >= 0 ? " (up to " + show(most) + " fits the budget)" : " and idleTimeout")
        + "; the recommendation says how low the data allows";
  }

  private static String setting(SourceCase c, String field, long most, long least) {
    if (most < least) {
      return "set spec.watermark."
          + field
          + ", and make room for it with a lower outOfOrderness or a higher latencyBudget";
    }
    return "set spec.watermark.%s (up to %s%s fits the budget)"
        .formatted(field, show(most), c.bound() == Sample.UNKNOWN ? ", less the job's bound," : "");
  }

  /** What the bound and three watermark intervals leave of the budget. */
  private static long room(SourceCase c) {
    return c.budget - Math.max(c.bound(), 0) - 3 * interval(c);
  }

  private static long interval(SourceCase c) {
    SourceTiming timing = c.source.timing();
    return (timing == null ? SourceTiming.DEFAULT_INTERVAL : timing.interval()).toMillis();
  }

  private static String show(long millis) {
    return Durations.show(Duration.ofMillis(millis));
  }
}
