package dev.watermarkpolicy.example;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * A topic's only producer, sending its own heartbeats. Each queues behind the orders sent before
 * it, so it can never overtake one and needs no hold-back, however long the broker is away.
 */
public final class OrderProducer {
  private final Producer<String, String> producer;
  private final String topic;

  private OrderProducer(Producer<String, String> producer, String topic) {
    this.producer = producer;
    this.topic = topic;
  }

  /** Takes the brokers and the topic. Sends one shop's orders for five seconds, then none. */
  public static void main(String[] args) throws InterruptedException {
    // Idempotence, the default, keeps a partition's records in order through retries.
    Map<String, Object> config = Map.of("bootstrap.servers", args[0], "enable.idempotence", true);
    try (var kafka = new KafkaProducer<>(config, new StringSerializer(), new StringSerializer())) {
      OrderProducer orders = new OrderProducer(kafka, args[1]);
      for (long tick = 0; ; tick++) {
        if (tick < 50) {
          orders.order("shop-1", System.currentTimeMillis());
        }
        if (tick % 10 == 0) {
          orders.heartbeat(System.currentTimeMillis());
        }
        Thread.sleep(100);
      }
    }
  }

  private void order(String shop, long time) {
    send(new ProducerRecord<>(topic, shop, "{\"kind\":\"order\",\"ts\":" + time + "}"));
  }

  /** Promises every partition that no order older than this time will follow. */
  private void heartbeat(long time) {
    for (PartitionInfo partition : producer.partitionsFor(topic)) {
      String value = "{\"kind\":\"heartbeat\",\"ts\":" + time + "}";
      var record = new ProducerRecord<>(topic, partition.partition(), time, "heartbeat", value);
      record.headers().add("watermarkpolicy.dev/heartbeat", Long.toString(time).getBytes(US_ASCII));
      send(record);
    }
  }

  private void send(ProducerRecord<String, String> record) {
    var unused =
        producer.send(
            record,
            (stored, failure) -> {
              if (failure != null) {
                System.err.println("Not sent: " + failure);
              }
            });
  }
}
