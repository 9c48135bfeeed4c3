package dev.watermarkpolicy.bench;

import dev.watermarkpolicy.harness.HeartbeatProducer;
import dev.watermarkpolicy.harness.Markdown;
import dev.watermarkpolicy.harness.SharedServers;
import dev.watermarkpolicy.harness.Topic;
import dev.watermarkpolicy.harness.TopicReader;
import dev.watermarkpolicy.kit.Unchecked;
import dev.watermarkpolicy.kit.Wait;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/**
 * One producer over 1,000 partitions as traffic grows, beside a consumer that finds the newest
 * event by reading everything. That consumer also times the heartbeats, by the broker's clock.
 */
public final class HeartbeatScale {
  private static final int PARTITIONS = 1000;
  private static final int BUSY = 20;
  private static final int[] RATES = {200, 2_000, 10_000, 40_000};
  private static final String PADDING = "x".repeat(170);

  private final Topic topic =
      SharedServers.kafka()
          .topicNamed("wide", PARTITIONS, Map.of("message.timestamp.type", "LogAppendTime"));
  private final Map<String, Object> client =
      Map.of(
          "enable.idempotence",
          false,
          "max.poll.records",
          100_000,
          "auto.offset.reset",
          "earliest");
  private final KafkaProducer<String, String> writer = topic.broker().newProducer(client);
  private final KafkaConsumer<String, String> reader = topic.broker().newConsumer(client);
  private final Map<Integer, Long> lastHeartbeat = new HashMap<>();
  private final HeartbeatProducer producer =
      new HeartbeatProducer(topic)
          .payload(HeartbeatProducer.JSON_PAYLOAD)
          // As in its pod.
          .jvmOptions(
              List.of(
                  "-Xmx128m",
                  "-XX:+UseSerialGC",
                  "-XX:TieredStopAtLevel=1",
                  "-XX:+ExitOnOutOfMemoryError"));
  private volatile int rate = RATES[0];

  private HeartbeatScale() {}

  /** The one argument, if any, is the seconds spent at each rate. */
  public static void main(String[] args) {
    ExitOnFailure.onFailure();
    int seconds = args.length == 0 ? 15 : Integer.parseInt(args[0]);
    Markdown.publish("heartbeat.md", "scale", new HeartbeatScale().run(seconds));
    System.exit(0);
  }

  private List<List<String>> run(int seconds) {
    reader.assign(
        IntStream.range(0, PARTITIONS).mapToObj(p -> new TopicPartition(topic.name(), p)).toList());
    new Thread(this::write).start();
    producer.start().awaitRunning();
    measure(10);
    List<List<String>> rows = new ArrayList<>();
    rows.add(
        List.of(
            "Records/s",
            "Heartbeats/s",
            "Gap: median, p99, worst",
            "Producer reads",
            "Reading everything",
            "Heap, most",
            "Resident, most",
            "CPU"));
    for (int next : RATES) {
      rate = next;
      measure(3);
      rows.add(measure(seconds));
    }
    return rows;
  }

  private List<String> measure(int seconds) {
    long read = process("io", "rchar");
    double baseline = baselineBytes();
    Duration cpu = producer.process().cpuTime();
    List<Long> gaps = new ArrayList<>();
    long records = 0;
    double heap = 0;
    for (int second = 0; second < seconds; second++) {
      for (long end = System.nanoTime() + 1_000_000_000; System.nanoTime() < end; ) {
        for (var record : reader.poll(Duration.ofMillis(50))) {
          if (!TopicReader.isHeartbeat(record)) {
            records++;
          } else if (record.partition() >= BUSY) {
            Long before = lastHeartbeat.put(record.partition(), record.timestamp());
            gaps.add(record.timestamp() - (before == null ? record.timestamp() : before));
          }
        }
      }
      heap = Math.max(heap, producer.metric("jvm_memory_used_bytes{area=\"heap\""));
    }
    Collections.sort(gaps);
    return List.of(
        format("%,d", records / seconds),
        format("%,d", gaps.size() / seconds),
        format("%,d, %,d, %,d ms", quantile(gaps, 0.5), quantile(gaps, 0.99), quantile(gaps, 1)),
        format("%,d KiB/s", (process("io", "rchar") - read) / 1024 / seconds),
        format("%,.0f KiB/s", (baselineBytes() - baseline) / 1024 / seconds),
        format("%.0f MiB", heap / 1024 / 1024),
        format("%d MiB", process("status", "VmHWM") / 1024),
        format("%.1f%%", producer.process().cpuTime().minus(cpu).toMillis() / 10.0 / seconds));
  }

  private void write() {
    double owed = 0;
    int partition = 0;
    for (long last = System.nanoTime(); ; Wait.sleep(Duration.ofMillis(10))) {
      long now = System.nanoTime();
      String value = "{\"ts\":" + System.currentTimeMillis() + ",\"note\":\"" + PADDING + "\"}";
      for (owed += rate * (now - last) / 1e9; owed >= 1; owed--) {
        partition = (partition + 1) % BUSY;
        var unused = writer.send(new ProducerRecord<>(topic.name(), partition, "k", value));
      }
      last = now;
    }
  }

  private double baselineBytes() {
    return reader.metrics().entrySet().stream()
        .filter(
            metric ->
                metric.getKey().name().equals("incoming-byte-total")
                    && metric.getKey().group().equals("consumer-metrics"))
        .mapToDouble(metric -> (Double) metric.getValue().metricValue())
        .sum();
  }

  /** A figure that Linux keeps of the producer's process. */
  private long process(String file, String name) {
    Path path = Path.of("/proc", Long.toString(producer.process().pid()), file);
    return Unchecked.get(() -> Files.readAllLines(path)).stream()
        .filter(line -> line.startsWith(name + ":"))
        .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
        .sum();
  }

  private static long quantile(List<Long> sorted, double share) {
    return sorted.isEmpty() ? 0 : sorted.get((int) (share * (sorted.size() - 1)));
  }

  private static String format(String form, Object... values) {
    return String.format(Locale.ROOT, form, values);
  }
}
