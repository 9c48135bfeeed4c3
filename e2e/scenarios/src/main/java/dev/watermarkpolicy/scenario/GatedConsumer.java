package dev.watermarkpolicy.scenario;

import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerInterceptor;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** Keeps a consumer from starting until the file in its property {@code gate} exists. */
public final class GatedConsumer implements ConsumerInterceptor<byte[], byte[]> {
  @Override
  public void configure(Map<String, ?> properties) {
    GatedOffsets.await(String.valueOf(properties.get("gate")));
  }

  @Override
  public ConsumerRecords<byte[], byte[]> onConsume(ConsumerRecords<byte[], byte[]> records) {
    return records;
  }

  @Override
  public void onCommit(Map<TopicPartition, OffsetAndMetadata> offsets) {}

  @Override
  public void close() {}
}
