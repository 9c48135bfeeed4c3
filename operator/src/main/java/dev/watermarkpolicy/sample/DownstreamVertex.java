package dev.watermarkpolicy.sample;

import java.util.List;
import java.util.Map;

/**
 * A vertex that has inputs.
 *
 * @param watermark the lowest input watermark of its subtasks
 * @param counters by subtask; none unless it counts late records
 */
public record DownstreamVertex(
    String id,
    String name,
    List<String> inputs,
    Use use,
    long watermark,
    Map<Integer, Counter> counters) {

  /** What it does with event time, and how well it counts what comes too late. */
  public enum Use {
    NONE,
    /** The user's own code, which may set timers. */
    UNKNOWN,
    COUNTS_LATE,
    /** It gets records in pre-aggregated bundles, and counts a late bundle as one. */
    COUNTS_LATE_BUNDLES,
    DROPS_UNCOUNTED;

    public boolean isEventTime() {
      return this != NONE && this != UNKNOWN;
    }
  }

  /** Records since a subtask's start, and how many of them were late. */
  public record Counter(long records, long late) {
    public static final Counter ZERO = new Counter(0, 0);

    public Counter plus(Counter other) {
      return new Counter(records + other.records, late + other.late);
    }

    /** A count that has gone down was restarted from zero. */
    public Counter since(Counter before) {
      return records < before.records || late < before.late
          ? this
          : new Counter(records - before.records, late - before.late);
    }

    public double share() {
      return records == 0 ? 0 : Math.min(1, (double) late / records);
    }
  }
}
