package dev.watermarkpolicy.scenario;

import java.util.Properties;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.connectors.kafka.FlinkKafkaConsumer;
import org.jspecify.annotations.Nullable;

/** The {@code addSource} consumer, in a class of its own because Flink 2 can't load it. */
@SuppressWarnings("deprecation")
final class LegacyConsumer {
  private LegacyConsumer() {}

  static DataStream<Long> read(
      StreamExecutionEnvironment env,
      String topic,
      String name,
      Properties kafka,
      @Nullable WatermarkStrategy<Long> strategy) {
    FlinkKafkaConsumer<Long> consumer = new FlinkKafkaConsumer<>(topic, new EventTimes(), kafka);
    consumer.setStartFromEarliest();
    if (strategy != null) {
      consumer.assignTimestampsAndWatermarks(strategy);
    }
    return env.addSource(consumer, name);
  }
}
