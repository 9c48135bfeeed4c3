package dev.watermarkpolicy.bench;

import dev.watermarkpolicy.harness.Api;
import dev.watermarkpolicy.harness.Scenario;
import dev.watermarkpolicy.harness.SharedServers;
import dev.watermarkpolicy.harness.Topic;
import dev.watermarkpolicy.harness.Window;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/** A topic with a record for each millisecond from {@code start} on, in each partition. */
record Replay(Topic topic, long start, boolean joined) {
  private static final int PARTITIONS = 4;

  /** By then the job has a watermark. */
  private static final long FIRST_STRAGGLER_MS = 500_000;

  /** With stragglers, one more record in a hundred is dated before all others. */
  static Replay of(long records, boolean joined, boolean stragglers) {
    Topic topic = SharedServers.kafka().topic("throughput", PARTITIONS);
    SharedServers.kafka().topicNamed(topic.name() + ".late", 1, Map.of());
    long length = records / PARTITIONS;
    long start = Window.endOf(System.currentTimeMillis() - length);
    // Not through the topic's own producer, which remembers every record.
    try (var producer =
        new KafkaProducer<>(
            Map.of("bootstrap.servers", topic.bootstrapServers(), "batch.size", 256 * 1024),
            new StringSerializer(),
            new StringSerializer())) {
      for (long time = start; time < start + length; time++) {
        String payload = Topic.payload(time);
        for (int partition = 0; partition < PARTITIONS; partition++) {
          var unused = producer.send(new ProducerRecord<>(topic.name(), partition, null, payload));
          if (stragglers && time % 100 == 0 && time > start + FIRST_STRAGGLER_MS) {
            unused =
                producer.send(
                    new ProducerRecord<>(
                        topic.name(), partition, null, Topic.payload(start - 60_000)));
          }
        }
      }
    }
    return new Replay(topic, start, joined);
  }

  Scenario job() {
    Scenario job = Scenario.of(Api.SOURCE, topic);
    return joined ? job.joinedWithItself() : job;
  }

  /** How many records the windows up to this one hold. */
  long recordsThrough(Window window) {
    return PARTITIONS * (window.end() - start);
  }

  void requireExact(List<Window> windows) {
    long size = Scenario.WINDOW.toMillis();
    for (int i = 0; i < windows.size(); i++) {
      Window window = windows.get(i);
      if (window.end() != start + (i + 1) * size || window.count() != PARTITIONS * size) {
        throw new IllegalStateException("Window " + i + " is wrong: " + window);
      }
    }
  }
}
