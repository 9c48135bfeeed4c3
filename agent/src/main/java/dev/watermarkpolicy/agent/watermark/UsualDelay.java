package dev.watermarkpolicy.agent.watermark;

import dev.watermarkpolicy.agent.merge.IdleMarker;
import java.util.ArrayList;
import java.util.List;

/**
 * Learns how far behind the clock a split's live records arrive, so that a silent split is skipped
 * no further than it would have come by flowing. That covers a producer that is steadily late, one
 * in another time zone, and one that uploads in batches.
 *
 * <p>It learns only from deliveries whose event time keeps pace with the clock. A backfill has some
 * other pace, and is ignored. All times except event times are on the monotonic clock.
 */
final class UsualDelay {
  private static final int DELIVERIES_KEPT = 8;
  private static final int FEWEST_RECENT = 3;
  private static final long SHORTEST_DELIVERY_MS = 1000;
  private static final long SHORTEST_RUN_MS = 2000;
  private static final long UNKNOWN = Long.MIN_VALUE;

  /** Oldest first. */
  private final List<Delivery> deliveries = new ArrayList<>();

  private long steadyMs = UNKNOWN;

  /** The records of one second, or of one upload. */
  private static final class Delivery {
    final long start;

    /** The silence before it, during which a batching producer would have collected its records. */
    final long gapMs;

    long end;

    /** How far the watermark lay behind the clock afterwards. */
    long behindMs;

    /** How far behind the clock a watermark had to be, for none of the records to be late. */
    long reachMs = UNKNOWN;

    /** The span of event time that arrived at once, rather than at the pace of the clock. */
    long spanMs;

    /** How far the first and the last record lay behind the wall clock. */
    final long oldestAgeMs;

    long newestAgeMs;

    /** When the pace of event time was last checked, and {@link #behindMs} at that time. */
    private long checkedAt;

    private long checkedBehindMs;

    Delivery(long start, long gapMs, long oldestAgeMs, long behindMs) {
      this.oldestAgeMs = oldestAgeMs;
      this.start = start;
      this.gapMs = gapMs;
      checkedAt = start;
      checkedBehindMs = behindMs;
    }

    /**
     * Checks whether new records begin the next delivery. A batch can take half of the gap before
     * it to arrive, but records that come at the pace of the clock are a flow and not a batch.
     */
    boolean checkEnded(long now, long nextBehindMs) {
      if (now - start >= Math.max(SHORTEST_DELIVERY_MS, gapMs / 2)) {
        return true;
      }
      if (now - checkedAt < SHORTEST_RUN_MS) {
        return false;
      }
      boolean flows = isClockPace(nextBehindMs - checkedBehindMs, now - checkedAt);
      checkedAt = now;
      checkedBehindMs = nextBehindMs;
      return flows && !isUpload();
    }

    /** The next batch may come a little later, and then reaches further back. */
    long neededMs() {
      return reachMs + Math.max(0, spanMs) / 8;
    }

    /**
     * True if this batch covers the silence before it, which suggests a producer that uploads
     * periodically.
     */
    boolean isUpload() {
      return oldestAgeMs > SHORTEST_RUN_MS
          && oldestAgeMs <= gapMs + gapMs / 4 + SHORTEST_DELIVERY_MS
          && Math.abs(newestAgeMs) <= oldestAgeMs / 2;
    }
  }

  /**
   * Notes the records that came since the last call.
   *
   * @param watermark the split's watermark after these records
   * @param safe the highest watermark that none of them would have been late for
   * @return whether they begin a new delivery
   */
  boolean delivered(
      long now,
      long silenceBeforeMs,
      long watermark,
      long safe,
      long oldestAgeMs,
      long newestAgeMs) {
    Delivery last = deliveries.isEmpty() ? null : recent(0);
    Delivery before = last;
    if (last == null || last.checkEnded(now, now - watermark)) {
      if (deliveries.size() == DELIVERIES_KEPT) {
        deliveries.remove(0);
      }
      // An upload that was slow to arrive shortens the silence after it, and so does an outage.
      long gapMs =
          last != null && last.isUpload()
              ? Math.max(silenceBeforeMs, now - last.end + last.newestAgeMs)
              : silenceBeforeMs;
      last = new Delivery(now, gapMs, oldestAgeMs, now - watermark);
      deliveries.add(last);
    }
    // What follows a gap is one batch, however many intervals it takes to read.
    boolean goesOn = last.gapMs >= SHORTEST_RUN_MS && last.reachMs != UNKNOWN;
    last.spanMs =
        goesOn
            ? last.spanMs + last.behindMs - (now - watermark)
            : Math.max(last.spanMs, watermark - safe);
    last.end = now;
    last.newestAgeMs = newestAgeMs;
    last.behindMs = now - watermark;
    last.reachMs = Math.max(last.reachMs, now - safe);
    learn();
    return !last.equals(before);
  }

  private void learn() {
    int size = deliveries.size();
    if (keptPace(size)) {
      steadyMs = secondLargestNeed(size);
    } else if (size > FEWEST_RECENT && keptPace(FEWEST_RECENT)) {
      steadyMs = secondLargestNeed(FEWEST_RECENT);
    } else if (size > FEWEST_RECENT && gained(0) && gained(1) && gained(2)) {
      steadyMs = UNKNOWN;
    }
  }

  private boolean keptPace(int count) {
    Delivery first = recent(count - 1);
    return isClockPace(recent(0).behindMs - first.behindMs, recent(0).end - first.end);
  }

  /** Whether event time moved as the clock did, within a quarter, and for long enough to tell. */
  private static boolean isClockPace(long fellBehindMs, long elapsedMs) {
    return elapsedMs >= SHORTEST_RUN_MS && Math.abs(fellBehindMs) <= elapsedMs / 4;
  }

  private boolean gained(int back) {
    Delivery before = recent(back + 1);
    return before.behindMs - recent(back).behindMs > (recent(back).end - before.end) / 4;
  }

  /** Not the largest, which may be the backlog of a single outage. */
  private long secondLargestNeed(int count) {
    long largest = UNKNOWN;
    long second = UNKNOWN;
    for (int back = 0; back < count; back++) {
      second = Math.max(second, Math.min(largest, recent(back).neededMs()));
      largest = Math.max(largest, recent(back).neededMs());
    }
    return second;
  }

  private Delivery recent(int back) {
    return deliveries.get(deliveries.size() - 1 - back);
  }

  /** The silence before the last delivery, if that was a periodic upload; otherwise 0. */
  long uploadGapMs() {
    return !deliveries.isEmpty() && recent(0).isUpload() ? recent(0).gapMs : 0;
  }

  /** Where the watermark would stand at this time, or UNLIMITED if that is not known. */
  long expectedAt(long time) {
    long behind = steadyMs;
    if (!deliveries.isEmpty()) {
      Delivery last = recent(0);
      if (last.isUpload() && time - last.start < 2 * last.gapMs) {
        behind = Math.max(behind, last.neededMs());
      }
    }
    return behind == UNKNOWN ? IdleMarker.UNLIMITED : time - behind;
  }

  /** The bound has changed, and with it all the split's watermarks. */
  void shift(long millis) {
    steadyMs = steadyMs == UNKNOWN ? UNKNOWN : steadyMs - millis;
    for (Delivery delivery : deliveries) {
      delivery.behindMs -= millis;
      delivery.checkedBehindMs -= millis;
      delivery.reachMs -= millis;
    }
  }

  void forget() {
    deliveries.clear();
    steadyMs = UNKNOWN;
  }
}
