package dev.watermarkpolicy.agent.watermark;

import static java.lang.Long.MIN_VALUE;

import dev.watermarkpolicy.protocol.ReportField;

/** How long one split has been silent, and what the backlog has said about it since. */
final class Silence {
  long millis;
  boolean idle;

  /** Whether the backlog is being asked about this split. */
  boolean watched;

  /** When the split last had nothing unread, or MIN_VALUE. */
  long drainedAt = MIN_VALUE;

  /** How long the silence had lasted when it was last put down to the producer, and not the job. */
  long producerMillis;

  /** The part of the silence in which the task waited for this split's records. */
  long waitedMillis;

  private long knownAt;

  void end() {
    millis = 0;
    producerMillis = 0;
    waitedMillis = 0;
    idle = false;
  }

  /** Whether it is no longer than the gaps between the records of a split that flows. */
  boolean isShort() {
    return millis < ReportField.FLOWING_MS;
  }

  boolean hasLasted(long timeoutMs) {
    return timeoutMs != AppliedSettings.NONE && millis > 0 && millis >= timeoutMs;
  }

  /**
   * How long the silence had lasted when the split was last found drained; 0 or less if it was not.
   */
  long millisWhenDrained(long now) {
    return drainedAt == MIN_VALUE ? 0 : millis - (now - drainedAt);
  }

  /** Whether the split was found drained in the second half of this silence. */
  boolean wasConfirmedLately(long now) {
    return millisWhenDrained(now) > millis / 2;
  }

  /**
   * Whether the split is silent because nothing was sent, rather than because the job did not read
   * it. While the backlog is being asked, its answer decides.
   */
  boolean isCausedByProducer(long now) {
    return watched ? wasConfirmedLately(now) : waitedMillis > millis / 2;
  }

  void watch(boolean next, long now) {
    if (next && !watched) {
      knownAt = now;
    }
    watched = next;
  }

  void answered(Backlog.Answer answer) {
    knownAt = Math.max(knownAt, answer.queriedAt);
    drainedAt = answer.drainedAt;
  }

  boolean isUnknownSince(long time) {
    return watched && knownAt < time;
  }
}
