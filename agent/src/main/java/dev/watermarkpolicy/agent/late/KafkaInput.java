package dev.watermarkpolicy.agent.late;

import dev.watermarkpolicy.agent.access.KafkaClientAccess;
import java.util.Map;
import java.util.Set;

/**
 * What copying needs of a source subtask's Kafka connector. Each method throws if that is not laid
 * out as expected.
 */
public interface KafkaInput {
  KafkaClientAccess client();

  /** Those of its consumer. */
  Map<String, String> properties();

  /** Those that it has partitions of. */
  Set<String> topics();

  /** Changes when it gains or finishes a partition. */
  int partitions();

  /** Whether the job's subscription may take in any of these topics. */
  boolean mayRead(Set<String> topics);

  CurrentRecord current();
}
