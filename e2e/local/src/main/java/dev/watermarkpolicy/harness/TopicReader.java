package dev.watermarkpolicy.harness;

import dev.watermarkpolicy.kit.Wait;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/** Reads back what a partition holds, with no consumer group. */
public final class TopicReader {
  public static final String HEARTBEAT = "watermarkpolicy.dev/heartbeat";

  private TopicReader() {}

  public static List<ConsumerRecord<String, String>> records(Topic topic, int number) {
    Map<String, Object> config =
        Map.of(
            "auto.offset.reset",
            "earliest",
            "allow.auto.create.topics",
            false,
            "fetch.max.wait.ms",
            0);
    var partition = new TopicPartition(topic.name(), number);
    List<ConsumerRecord<String, String>> records = new ArrayList<>();
    try (var consumer = topic.broker().newConsumer(config)) {
      consumer.assign(Set.of(partition));
      long end = consumer.endOffsets(Set.of(partition)).getOrDefault(partition, 0L);
      while (consumer.position(partition) < end) {
        consumer.poll(Duration.ofMillis(100)).forEach(records::add);
      }
    }
    return records;
  }

  /** The times in the headers of the partition's heartbeats. */
  public static List<Long> heartbeats(Topic topic, int partition) {
    return records(topic, partition).stream()
        .filter(TopicReader::isHeartbeat)
        .map(record -> record.headers().lastHeader(HEARTBEAT).value())
        .map(value -> Long.parseLong(new String(value, StandardCharsets.US_ASCII)))
        .toList();
  }

  public static boolean isHeartbeat(ConsumerRecord<?, ?> record) {
    return record.headers().lastHeader(HEARTBEAT) != null;
  }

  /** Waits for a heartbeat of this time or later, and returns the times of all. */
  public static List<Long> awaitHeartbeat(Topic topic, int partition, long time) {
    Wait.until(
        () -> "heartbeat " + time + " in " + topic.name() + ", not " + heartbeats(topic, partition),
        Wait.PATIENCE,
        () -> heartbeats(topic, partition).stream().anyMatch(sent -> sent >= time));
    return heartbeats(topic, partition);
  }
}
