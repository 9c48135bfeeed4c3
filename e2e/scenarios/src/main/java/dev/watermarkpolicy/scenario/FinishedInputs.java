package dev.watermarkpolicy.scenario;

import java.util.Collection;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.functions.co.CoMapFunction;
import org.apache.kafka.clients.consumer.OffsetResetStrategy;
import org.apache.kafka.common.TopicPartition;

/** Ways for a job that never ends to have subtasks that do. */
final class FinishedInputs {
  private FinishedInputs() {}

  static DataStream<Long> union(DataStream<Long> times) {
    return times.union(nothing(times));
  }

  static DataStream<Long> connect(DataStream<Long> times) {
    return times.connect(nothing(times)).map(new Either(), Types.LONG);
  }

  /** The second input finishes once this file exists. */
  static DataStream<Long> connectUntil(DataStream<Long> times, String file) {
    DataStream<Long> waiting =
        times
            .getExecutionEnvironment()
            .fromSequence(1, 10)
            .filter(
                number -> {
                  GatedOffsets.await(file);
                  return false;
                });
    return times.connect(waiting).map(new Either(), Types.LONG);
  }

  private static DataStream<Long> nothing(DataStream<Long> beside) {
    return beside.getExecutionEnvironment().fromSequence(1, 10).filter(number -> false);
  }

  /** With an end, however far, Kafka's enumerator lets the subtasks without a partition finish. */
  static final class OutOfReach implements OffsetsInitializer {
    private static final long serialVersionUID = 1;

    @Override
    public Map<TopicPartition, Long> getPartitionOffsets(
        Collection<TopicPartition> partitions, PartitionOffsetsRetriever retriever) {
      return partitions.stream()
          .collect(Collectors.toMap(partition -> partition, partition -> 1L << 60));
    }

    @Override
    public OffsetResetStrategy getAutoOffsetResetStrategy() {
      return OffsetResetStrategy.NONE;
    }
  }

  private static final class Either implements CoMapFunction<Long, Long, Long> {
    private static final long serialVersionUID = 1;

    @Override
    public Long map1(Long time) {
      return time;
    }

    @Override
    public Long map2(Long time) {
      return time;
    }
  }
}
