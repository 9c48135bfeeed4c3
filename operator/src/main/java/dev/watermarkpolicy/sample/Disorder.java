package dev.watermarkpolicy.sample;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * How far out of order the records of all sources of one name have come.
 *
 * @param started when their job started, from which the histogram counts
 */
public record Disorder(long started, long at, Histogram histogram) {
  /** By the sources' names. */
  public static Map<String, Disorder> of(List<Sample> samples) {
    Map<String, Disorder> all = new HashMap<>();
    for (Sample sample : samples) {
      for (SourceVertex source : sample.sources()) {
        sample
            .disorder(source)
            .ifPresent(
                seen ->
                    all.merge(
                        source.name(),
                        new Disorder(sample.started(), sample.at(), seen),
                        Disorder::plus));
      }
    }
    return all;
  }

  private Disorder plus(Disorder other) {
    SortedMap<Long, Long> counts = new TreeMap<>(histogram.counts());
    other.histogram.counts().forEach((edge, count) -> counts.merge(edge, count, Long::sum));
    return new Disorder(
        Math.max(started, other.started),
        Math.min(at, other.at),
        new Histogram(counts, histogram.total() + other.histogram.total()));
  }
}
