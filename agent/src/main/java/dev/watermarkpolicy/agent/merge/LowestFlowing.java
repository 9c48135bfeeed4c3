package dev.watermarkpolicy.agent.merge;

import static java.lang.Long.MAX_VALUE;
import static java.lang.Long.MIN_VALUE;

import dev.watermarkpolicy.agent.support.EventTimes;

/**
 * The watermark of the slowest flowing input of the next operator that has event-time timers. A
 * merge in front of that operator skips no silent input beyond this. Going further would fire no
 * timer sooner, and a watermark can't go back if the input wakes.
 */
public final class LowestFlowing {
  /** No operator downstream uses event time. */
  public static final LowestFlowing UNUSED = new LowestFlowing(false, MAX_VALUE);

  /** The next task has yet to answer. */
  public static final LowestFlowing NOT_KNOWN_YET = at(MIN_VALUE);

  public static final LowestFlowing UNLIMITED = at(MAX_VALUE);

  /** Covers the jitter of watermark intervals, so that inputs that are level are never held. */
  public static final long SLACK_MS = 1000;

  public final boolean used;
  public final long watermark;

  private LowestFlowing(boolean used, long watermark) {
    this.used = used;
    this.watermark = watermark;
  }

  public static LowestFlowing at(long watermark) {
    return new LowestFlowing(true, watermark);
  }

  /** The highest watermark to which a merge may skip a silent input. */
  public long highestSkip() {
    return EventTimes.plus(watermark, SLACK_MS);
  }

  /** Takes in the inputs of one more merge on the way to the operator. */
  public LowestFlowing including(long lowestOfMerge) {
    return used ? at(Math.min(watermark, lowestOfMerge)) : this;
  }

  /** Until more is known, the inputs are assumed to keep pace with the clock. */
  public LowestFlowing after(long millis) {
    return used ? at(EventTimes.plus(watermark, millis)) : this;
  }

  /** The higher of the two, so that no operator or subtask waits for the inputs of another. */
  public LowestFlowing or(LowestFlowing other) {
    return !used || (other.used && other.watermark > watermark) ? other : this;
  }
}
