package dev.watermarkpolicy.agent.decide;

import java.util.StringJoiner;

/** Counts of milliseconds: exact below 64, then in 32 buckets for each doubling, up to 2^32. */
final class Histogram {
  private static final int PRECISION_BITS = 5;
  private static final long LARGEST = (1L << 32) - 1;

  static final int BUCKETS = bucketOf(LARGEST) + 1;

  private final long[] counts = new long[BUCKETS];

  void add(long millis) {
    counts[bucketOf(millis)]++;
  }

  void set(int bucket, long count) {
    counts[bucket] = count;
  }

  /** The counts by the inclusive upper edge of their bucket, without the empty ones. */
  String json() {
    StringJoiner json = new StringJoiner(",", "{", "}");
    for (int bucket = 0; bucket < counts.length; bucket++) {
      if (counts[bucket] > 0) {
        json.add("\"" + upperEdge(bucket) + "\":" + counts[bucket]);
      }
    }
    return json.toString();
  }

  /** A negative value is one that overflowed, and counts as the largest. */
  static int bucketOf(long value) {
    long millis = value < 0 ? LARGEST : Math.min(value, LARGEST);
    int shift = Math.max(0, 63 - Long.numberOfLeadingZeros(millis) - PRECISION_BITS);
    return (shift << PRECISION_BITS) + (int) (millis >>> shift);
  }

  private static long upperEdge(int bucket) {
    int shift = Math.max(0, (bucket >> PRECISION_BITS) - 1);
    return ((bucket - (shift << PRECISION_BITS) + 1L) << shift) - 1;
  }
}
