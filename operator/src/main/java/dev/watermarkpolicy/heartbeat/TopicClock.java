package dev.watermarkpolicy.heartbeat;

import java.time.Duration;
import java.util.OptionalLong;

/**
 * The event time that one topic's heartbeats carry. It never passes the clock less the hold-back.
 */
final class TopicClock {
  /** How far a producer's clock may run ahead of ours before its records are future ones. */
  static final Duration SKEW = Duration.ofSeconds(5);

  /** A backfill that has been silent for this long has ended. */
  static final Duration BACKFILL_PAUSE = Duration.ofMinutes(1);

  private static final long NONE = Long.MIN_VALUE;

  private final HeartbeatConfig config;
  private long newest = NONE;

  /** The newest event, as opposed to where a wall clock had got to before a restart. */
  private long newestEvent = NONE;

  /** When records last arrived, and the newest event time among them. */
  private long arrivedAt = NONE;

  private long arrived = NONE;

  TopicClock(HeartbeatConfig config) {
    this.config = config;
  }

  /** Takes in a record that was in the log at {@code seenAt}. False if it is a future one. */
  boolean event(long millis, long seenAt) {
    boolean taken = take(millis, seenAt);
    if (taken) {
      newestEvent = Math.max(newestEvent, millis);
    }
    return taken;
  }

  private boolean take(long millis, long seenAt) {
    if (millis > seenAt + SKEW.toMillis()) {
      return false;
    }
    newest = Math.max(newest, millis);
    if (seenAt >= arrivedAt) {
      arrived = seenAt > arrivedAt ? millis : Math.max(arrived, millis);
      arrivedAt = seenAt;
    }
    return true;
  }

  /** After a restart, a wall clock goes on from its last heartbeat. */
  void resume(long heartbeat, long seenAt) {
    if (config.wallClock()) {
      take(heartbeat + config.holdBackMs(), seenAt);
    }
  }

  boolean hasStarted() {
    return newest != NONE;
  }

  OptionalLong heartbeatTime(long now) {
    return hasStarted()
        ? OptionalLong.of(Math.min(now, newest + runOn(now)) - config.holdBackMs())
        : OptionalLong.empty();
  }

  /** A wall clock runs on from the newest event, so it never jumps over data still to come. */
  private long runOn(long now) {
    if (!config.wallClock()) {
      return 0;
    }
    boolean backfill =
        newest == newestEvent && arrivedAt - arrived > config.holdBackMs() + config.intervalMs();
    return Math.max(0, now - arrivedAt - (backfill ? BACKFILL_PAUSE.toMillis() : 0));
  }
}
