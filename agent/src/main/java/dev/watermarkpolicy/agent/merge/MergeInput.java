package dev.watermarkpolicy.agent.merge;

import static dev.watermarkpolicy.protocol.Watermarks.isFinished;
import static java.lang.Long.MIN_VALUE;

import dev.watermarkpolicy.agent.support.EventTimes;
import org.jspecify.annotations.Nullable;

/** One input of a {@link Merge}. Times are on the monotonic clock. */
public final class MergeInput {
  /** An input that has shown no activity for this long has stopped flowing. */
  private static final long LONGEST_GAP_MS = 1000;

  /** The input's own watermark, without any skipping here and without any holding back upstream. */
  long watermark = MIN_VALUE;

  /** The last watermark that it really sent. It is lower only while the sender holds it back. */
  long received = MIN_VALUE;

  /** The latest marker; null once the input has woken. */
  @Nullable IdleMarker marker;

  long markerReceivedAt;

  /** Whether the marker lets the merge go on without this input. */
  boolean skippable;

  /** How far the marker lets the input be skipped, before its limit and the other inputs apply. */
  long skippableTo = MIN_VALUE;

  long skippedTo = MIN_VALUE;

  /** The time of the latest marker that was meant for an assigner. */
  long deliveredAsOf = MIN_VALUE;

  boolean announces;

  private boolean leftOut;
  private long activeAt = MIN_VALUE;
  private long resumedAt = MIN_VALUE;
  private long activeBeforeResuming = MIN_VALUE;

  MergeInput() {}

  /** How far the merged watermark may go without this input, or MIN_VALUE. */
  public long skippedTo() {
    return skippedTo;
  }

  /** For an input that is unused, or that the job's own idle timeout has marked idle. */
  public void leaveOut(boolean leftOut) {
    this.leftOut = leftOut;
  }

  public boolean isLeftOut() {
    return leftOut;
  }

  boolean counts() {
    return !leftOut && !isFinished(watermark);
  }

  void wasActiveAt(long time) {
    if (time > activeAt) {
      if (!flows(time)) {
        activeBeforeResuming = lastActive();
        resumedAt = time;
      }
      activeAt = time;
    }
  }

  void restart() {
    watermark = MIN_VALUE;
    received = MIN_VALUE;
    dropMarker();
  }

  void dropMarker() {
    marker = null;
    skippable = false;
    skippedTo = MIN_VALUE;
  }

  /** Whether an {@link Announcement} is in force, so that its watermarks show no activity. */
  public boolean announces() {
    return announces;
  }

  /** How far it lets the merged watermark go. */
  long passed() {
    return Math.max(watermark, skippedTo);
  }

  /** Where it would be now, had it kept pace with the clock since it was last active or skipped. */
  long passedBy(long now) {
    long movedAt = skippable ? markerReceivedAt : activeAt;
    return movedAt == MIN_VALUE ? passed() : EventTimes.plus(passed(), now - movedAt);
  }

  boolean flows(long now) {
    return marker == null && activeAt >= now - LONGEST_GAP_MS;
  }

  /** When the input was last active, ignoring a flow that resumed after the given time. */
  long lastActive(long resumedBy) {
    return marker == null && resumedAt > resumedBy ? activeBeforeResuming : lastActive();
  }

  private long lastActive() {
    if (watermark == MIN_VALUE) {
      return MIN_VALUE;
    }
    return marker == null ? activeAt : marker.silentSince();
  }
}
