package dev.watermarkpolicy.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** A topic's late topic, with three partitions, and what has been copied to it. */
public record LateCopies(Topic source, Topic late) {
  private static final int PARTITIONS = 3;

  public static LateCopies create(KafkaBroker broker, Topic source) {
    return new LateCopies(source, broker.topicNamed(source.name() + ".late", PARTITIONS, Map.of()));
  }

  /**
   * The event time of each record that has a copy. Throws if a copy differs from the record that it
   * names.
   */
  public List<Long> times() {
    List<ConsumerRecord<String, String>> copies =
        IntStream.range(0, PARTITIONS)
            .boxed()
            .flatMap(p -> TopicReader.records(late, p).stream())
            .toList();
    Map<Integer, List<ConsumerRecord<String, String>>> originals = new HashMap<>();
    Map<List<Long>, Long> times = new HashMap<>();
    for (ConsumerRecord<String, String> copy : copies) {
      long partition = header(copy, "partition");
      long offset = header(copy, "offset");
      long time = header(copy, "event-time");
      ConsumerRecord<String, String> original =
          originals
              .computeIfAbsent((int) partition, p -> TopicReader.records(source, p))
              .get((int) offset);
      if (!copy.key().equals(original.key())
          || !copy.value().equals(original.value())
          || copy.timestamp() != original.timestamp()
          || !copy.value().equals(Topic.payload(time))
          || header(copy, "watermark") < time) {
        throw new IllegalStateException(copy + " is no copy of " + original);
      }
      times.put(List.of(partition, offset), time);
    }
    return times.values().stream().sorted().toList();
  }

  /** The ends of the windows that lack more records than have a copy. */
  public List<Long> windowsWithRecordsGone(WindowCounts counts) {
    return List.copyOf(gone(counts).keySet());
  }

  /** How many more, by those ends. */
  public SortedMap<Long, Long> gone(WindowCounts counts) {
    SortedMap<Long, Long> gone = new TreeMap<>(counts.sent());
    gone.replaceAll((end, sent) -> sent - counts.counted().getOrDefault(end, 0L));
    times().forEach(time -> gone.computeIfPresent(Window.endOf(time), (end, left) -> left - 1));
    gone.values().removeIf(left -> left <= 0);
    return gone;
  }

  private static long header(ConsumerRecord<?, ?> copy, String name) {
    return Long.parseLong(
        new String(copy.headers().lastHeader("watermarkpolicy.dev/" + name).value(), UTF_8));
  }
}
