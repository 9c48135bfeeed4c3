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

  /** At most this share of the values exceed the limit. */
  public double shareAbove(long limit) {
    long above = counts.tailMap(limit + 1).values().stream().mapToLong(Long::longValue).sum();
    return total == 0 ? 0 : (double) above / total;
  }
}
