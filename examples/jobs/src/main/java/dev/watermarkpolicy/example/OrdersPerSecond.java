package dev.watermarkpolicy.example;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.formats.json.JsonDeserializationSchema;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;
import org.apache.flink.util.Collector;

/** Prints the number of orders in each second. One silent partition stalls it. */
public final class OrdersPerSecond {
  private OrdersPerSecond() {}

  public static void main(String[] args) throws Exception {
    Options parameters = new Options(List.of(args));
    KafkaSource<Order> orders =
        KafkaSource.<Order>builder()
            .setBootstrapServers(parameters.get("bootstrap-servers", "kafka:9092"))
            .setTopics(parameters.get("topic", "orders"))
            .setGroupId("orders-per-second")
            .setStartingOffsets(OffsetsInitializer.earliest())
            .setValueOnlyDeserializer(new JsonDeserializationSchema<>(Order.class))
            .build();
    WatermarkStrategy<Order> watermarks =
        WatermarkStrategy.<Order>forBoundedOutOfOrderness(Duration.ofSeconds(5))
            .withTimestampAssigner((order, kafkaTimestamp) -> order.ts());

    // For a policy with "filter: Job". After the source, so that they have moved the watermark.
    boolean dropHeartbeats = parameters.has("drop-heartbeats");

    StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
    env.fromSource(orders, watermarks, "orders")
        .filter(order -> !(dropHeartbeats && "heartbeat".equals(order.kind())))
        .map(order -> 1L, Types.LONG)
        .windowAll(TumblingEventTimeWindows.of(Duration.ofSeconds(1)))
        .reduce(Long::sum, OrdersPerSecond::describe, Types.STRING)
        .print()
        .setParallelism(1);
    env.execute("orders-per-second");
  }

  private static void describe(TimeWindow window, Iterable<Long> count, Collector<String> out) {
    out.collect(count.iterator().next() + " orders until " + Instant.ofEpochMilli(window.getEnd()));
  }
}
