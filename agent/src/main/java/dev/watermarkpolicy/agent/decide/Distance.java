package dev.watermarkpolicy.agent.decide;

import dev.watermarkpolicy.agent.merge.Confirmation;
import java.util.ArrayList;
import java.util.List;

/**
 * Learns how far behind the clock a split's live records arrive, so that its silence is passed no
 * further than it would have come by flowing. That covers a producer that is steadily late, one in
 * another time zone, and one that uploads in batches.
 *
 * <p>It learns only from deliveries whose event time keeps pace with the clock. A backlog is read
 * at some other pace, and teaches nothing. All times but event times are monotonic.
 */
final class Distance {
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
    final long silenceBeforeMs;
    long end;

    /** How far the watermark lay behind the clock afterwards. */
    long behindMs;

    /** How far behind the clock a watermark had to be, to leave them all in time. */
    long neededMs = UNKNOWN;

    /** How far the first and the last record lay behind the wall clock. */
    final long oldestAgeMs;

    long newestAgeMs;

    Delivery(long start, long silenceBeforeMs, long oldestAgeMs) {
      this.oldestAgeMs = oldestAgeMs;
      this.start = start;
      this.silenceBeforeMs = silenceBeforeMs;
    }

    /** One batch is taken for a habit if it holds just what came up in the silence before it. */
    boolean isUpload() {
      return oldestAgeMs > SHORTEST_RUN_MS
          && oldestAgeMs <= silenceBeforeMs + silenceBeforeMs / 4 + SHORTEST_DELIVERY_MS
          && Math.abs(newestAgeMs) <= oldestAgeMs / 2;
    }
  }

  /**
   * Notes the records that came since the last call.
   *
   * @param watermark the split's, after them
   * @param safe the highest watermark that none of them would have been late for
   */
  void delivered(
      long now,
      long silenceBeforeMs,
      long watermark,
      long safe,
      long oldestAgeMs,
      long newestAgeMs) {
    Delivery last = deliveries.isEmpty() ? null : recent(0);
    if (last == null
        || now - last.start >= Math.max(SHORTEST_DELIVERY_MS, last.silenceBeforeMs / 2)) {
      if (deliveries.size() == DELIVERIES_KEPT) {
        deliveries.remove(0);
      }
      last = new Delivery(now, silenceBeforeMs, oldestAgeMs);
      deliveries.add(last);
    }
    last.end = now;
    last.newestAgeMs = newestAgeMs;
    last.behindMs = now - watermark;
    // The next batch may come a little later, and then reaches further back.
    last.neededMs = Math.max(last.neededMs, now - safe + (watermark - safe) / 8);
    learn();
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

  /** Whether event time moved as the clock did, within a quarter, over the latest deliveries. */
  private boolean keptPace(int count) {
    Delivery first = recent(count - 1);
    long elapsed = recent(0).end - first.end;
    return elapsed >= SHORTEST_RUN_MS
        && Math.abs(recent(0).behindMs - first.behindMs) <= elapsed / 4;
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
      second = Math.max(second, Math.min(largest, recent(back).neededMs));
      largest = Math.max(largest, recent(back).neededMs);
    }
    return second;
  }

  private Delivery recent(int back) {
    return deliveries.get(deliveries.size() - 1 - back);
  }

  /** Where the watermark would stand at this time, or UNLIMITED if that is not known. */
  long expectedAt(long time) {
    long behind = steadyMs;
    if (!deliveries.isEmpty()) {
      Delivery last = recent(0);
      if (last.isUpload() && time - last.start < 2 * last.silenceBeforeMs) {
        behind = Math.max(behind, last.neededMs);
      }
    }
    return behind == UNKNOWN ? Confirmation.UNLIMITED : time - behind;
  }

  /** The bound has changed, and with it all the split's watermarks. */
  void shift(long millis) {
    steadyMs = steadyMs == UNKNOWN ? UNKNOWN : steadyMs - millis;
    for (Delivery delivery : deliveries) {
      delivery.behindMs -= millis;
      delivery.neededMs -= millis;
    }
  }

  void forget() {
    deliveries.clear();
    steadyMs = UNKNOWN;
  }
}
