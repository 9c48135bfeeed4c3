package dev.watermarkpolicy.sample;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the agent has measured in all partitions of one source since the job started.
 *
 * @param source the id of its vertex
 * @param disorder how far each record was behind the newest of its partition
 * @param worst the same of recent records, in whichever partition is worst for each bound
 * @param gaps the silence before each burst of records
 * @param copies absent unless late records have been copied
 */
public record Traffic(
    String source,
    Histogram disorder,
    Histogram worst,
    Histogram gaps,
    List<Pause> pauses,
    @Nullable Copies copies) {
  /**
   * A silence of one partition that ended with records from within it, the oldest delayed by so
   * much.
   */
  public record Pause(long millis, long records, long delay) {}

  /** The late records that are in a late topic, and those that could not be written there. */
  public record Copies(long kept, long lost) {
    public String text() {
      return kept + " copied to a late topic and " + lost + " lost since the job started";
    }
  }

  /**
   * The share of records that is late for disorder, or because its partition was passed while it
   * was only delayed.
   */
  public double lateShare(
      Duration bound, @Nullable Duration idleTimeout, Duration holdBack, boolean sql) {
    double delayed = 0;
    for (Pause pause : pauses) {
      if (idleTimeout != null && pause.millis > idleTimeout.toMillis()) {
        // They are taken to be spread evenly over the delay.
        delayed +=
            (double) pause.records
                * Math.max(
                    0,
                    1
                        - (double) bound.plus(holdBack).toMillis()
                            / (double) Math.max(1, pause.delay));
      }
    }
    return Math.min(
        1,
        disorder.lateShare(bound.toMillis(), sql)
            + delayed / (double) Math.max(1, disorder.total()));
  }
}
