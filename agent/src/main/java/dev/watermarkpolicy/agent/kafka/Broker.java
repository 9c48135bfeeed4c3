package dev.watermarkpolicy.agent.kafka;

import java.util.List;
import java.util.Map;
import java.util.Set;

/** What the agent asks of a Kafka cluster. A partition is the job's own {@code TopicPartition}. */
interface Broker {
  /** Throws if the leader of any partition does not answer in time, or one does not exist. */
  Map<Object, Long> endOffsets(Set<Object> partitions);

  /** Every partition that the job may see. Throws unless some broker answers in time. */
  List<Object> partitions();

  /** Ends a question early. The only method that another thread may call. */
  void wakeup();

  void close();
}
