package dev.watermarkpolicy.sample;

import java.util.Map;
import java.util.SortedMap;

/**
 * Durations in buckets.
 *
 * @param counts by the longest duration that a bucket holds; values left out count as 0
 * @param total how many there are, those left out included
 */
public record Histogram(SortedMap<Long, Long> counts, long total) {

  /** The smallest bucket edge that at most this share of the values exceed. */
  public long covering(double share) {
    // The margin keeps 1% of 10,800 from being rounded down to 107.
    long allowed = (long) (share * total + 1e-6);
    long above = counts.values().stream().mapToLong(Long::longValue).sum();
    long edge = 0;
    for (Map.Entry<Long, Long> bucket : counts.entrySet()) {
      if (above <= allowed) {
        break;
      }
      edge = bucket.getKey();
      above -= bucket.getValue();
    }
    return edge;
  }

  /** At most so many records are late under a bound. In SQL a row at the watermark is late too. */
  public long lateUnder(long bound, boolean sql) {
    // Rows of equal time are not told from those in order.
    return sql && bound == 0
        ? total
        : counts.tailMap(sql ? bound : bound + 1).values().stream()
            .mapToLong(Long::longValue)
            .sum();
  }

  /** The smallest bound under which at most this share is late. */
  public long smallestBound(double share, boolean sql) {
    return covering(share) + (sql ? 1 : 0);
  }

  public double lateShare(long bound, boolean sql) {
    return total == 0 ? 0 : (double) lateUnder(bound, sql) / total;
  }
}
