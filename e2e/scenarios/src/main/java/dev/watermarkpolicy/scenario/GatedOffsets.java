package dev.watermarkpolicy.scenario;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.kafka.clients.consumer.OffsetResetStrategy;
import org.apache.kafka.common.TopicPartition;

/** Starts at the earliest offsets, but keeps the enumerator waiting until a file exists. */
final class GatedOffsets implements OffsetsInitializer {
  private static final long serialVersionUID = 1;

  private final String gate;

  GatedOffsets(String gate) {
    this.gate = gate;
  }

  static void await(String file) {
    while (!Files.exists(Path.of(file)) && !Thread.currentThread().isInterrupted()) {
      LockSupport.parkNanos(100_000_000);
    }
  }

  @Override
  public Map<TopicPartition, Long> getPartitionOffsets(
      Collection<TopicPartition> partitions, PartitionOffsetsRetriever retriever) {
    await(gate);
    return OffsetsInitializer.earliest().getPartitionOffsets(partitions, retriever);
  }

  @Override
  public OffsetResetStrategy getAutoOffsetResetStrategy() {
    return OffsetResetStrategy.EARLIEST;
  }
}
