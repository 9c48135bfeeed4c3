package dev.watermarkpolicy.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;

/** What was sent and what was counted, by the end of each window. */
public record WindowCounts(Map<Long, Long> sent, Map<Long, Long> counted) {
  /** Over the windows that end at or before {@code lastEnd}. */
  public static WindowCounts of(List<Long> eventTimes, List<Window> windows, long lastEnd) {
    TreeMap<Long, Long> sent = new TreeMap<>();
    eventTimes.forEach(time -> sent.merge(Window.endOf(time), 1L, Long::sum));
    // A job that recovers from a checkpoint fires some windows again; the last result stands.
    TreeMap<Long, Long> counted = new TreeMap<>();
    windows.forEach(window -> counted.put(window.end(), window.count()));
    return new WindowCounts(sent.headMap(lastEnd, true), counted.headMap(lastEnd, true));
  }

  public long total() {
    return sum(sent);
  }

  public long lost() {
    return sum(sent) - sum(counted);
  }

  /** Whether anything was sent, and each window counted just what was sent for it. */
  public boolean exact() {
    return !sent.isEmpty() && sent.equals(counted);
  }

  public void assertExact() {
    assertThat(exact()).as("%s", this).isTrue();
  }

  @Override
  public String toString() {
    TreeSet<Long> ends = new TreeSet<>(sent.keySet());
    ends.addAll(counted.keySet());
    List<String> wrong =
        ends.stream()
            .filter(end -> !sent.getOrDefault(end, 0L).equals(counted.get(end)))
            .limit(10)
            .map(end -> end + ": " + counted.get(end) + " of " + sent.get(end))
            .toList();
    return "lost %d of %d in %d windows %s".formatted(lost(), total(), ends.size(), wrong);
  }

  private static long sum(Map<Long, Long> counts) {
    return counts.values().stream().mapToLong(Long::longValue).sum();
  }
}
