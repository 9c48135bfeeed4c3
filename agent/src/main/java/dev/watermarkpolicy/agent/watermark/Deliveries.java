package dev.watermarkpolicy.agent.watermark;

import static dev.watermarkpolicy.agent.support.EventTimes.plus;
import static java.lang.Long.MAX_VALUE;
import static java.lang.Long.MIN_VALUE;

import dev.watermarkpolicy.agent.support.Time;

/**
 * Tells a split's {@link UsualDelay} what arrived in each interval. Records are dated by when they
 * reached the log, not by when the job read them, so the job's own lag is never learned.
 */
final class Deliveries {
  /** Event times further from 1970 are not dates, and sums with them could overflow. */
  private static final long FARTHEST_DATE = MAX_VALUE / 8;

  final UsualDelay usualDelay = new UsualDelay();

  /** The lowest timestamp since the last call of {@link #end}. */
  long oldest = MAX_VALUE;

  private long lastWatermark = MIN_VALUE;
  private long lastArrival = MIN_VALUE;

  /** How long the producer had been silent before the last delivery. */
  private long producerSilenceMs;

  /** Until this monotonic time, the task is taken to keep up with the split. */
  private long keepsUpUntil = MIN_VALUE;

  /**
   * Notes that the task had to wait for the split's records. If a batch follows, the task is given
   * half of the silence before it to read it.
   */
  void noteWait(Silence silence, long nextDecisionAt) {
    long allowedMs = Math.max(Backlog.CAUGHT_UP_MS, silence.producerMillis / 2);
    keepsUpUntil = Math.max(keepsUpUntil, nextDecisionAt + allowedMs);
  }

  /** Stands in for {@link Backlog#readLagMillis} while no setting allows asking a broker. */
  long estimateReadLagMillis(Silence silence, long now) {
    boolean endsOwnLag = !silence.isShort() && silence.producerMillis == 0;
    return now <= keepsUpUntil && !endsOwnLag ? 0 : Backlog.READ_LAG_UNKNOWN;
  }

  /** Ends an interval in which the split had records or heartbeats. */
  void end(
      SplitWatermark reached, AppliedSettings applied, Time time, Silence silence, long readLagMs) {
    long watermark = reached.trustedUnder(applied);
    if (readLagMs != Backlog.READ_LAG_UNKNOWN
        && watermark > lastWatermark
        && Math.abs(watermark) < FARTHEST_DATE) {
      long oldestTime = plus(oldest, applied.toEventTime);
      // A record behind the split's own last watermark was late in any case.
      long safe = Math.max(Math.max(oldestTime, 1 - FARTHEST_DATE) - 1, lastWatermark);
      long arrivedAt = time.epochMillis() - readLagMs;
      lastArrival = Math.max(lastArrival, time.monotonicMillis() - readLagMs);
      boolean isNew =
          usualDelay.delivered(
              lastArrival,
              silence.millis,
              watermark,
              Math.min(watermark, safe),
              arrivedAt - Math.max(oldestTime, safe),
              arrivedAt - plus(reached.newest, applied.toEventTime));
      if (isNew) {
        producerSilenceMs = silence.producerMillis;
      }
    }
    lastWatermark = watermark;
    oldest = MAX_VALUE;
  }

  /**
   * How long the producer was silent before the last delivery, if that was a batch; otherwise 0.
   * Records that waited in the log for the job also arrive together, but are no batch.
   */
  long batchGapMs() {
    return Math.min(usualDelay.uploadGapMs(), producerSilenceMs);
  }

  /** The bound has changed, and with it how far the watermark lies behind the records. */
  void shift(long millis, long watermark) {
    usualDelay.shift(millis);
    lastWatermark = watermark;
  }
}
