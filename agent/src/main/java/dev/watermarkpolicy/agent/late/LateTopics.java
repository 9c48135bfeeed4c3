package dev.watermarkpolicy.agent.late;

import dev.watermarkpolicy.protocol.LateTopic;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The late topics of one Kafka cluster. A fault is returned, and null stands for success. */
interface LateTopics {
  /** Whether the topic is there for this job. */
  LateTopic.@Nullable Fault check(String topic);

  /**
   * Waits until all replicas have each copy, or it has failed. The faults are in the copies' order.
   */
  List<LateTopic.@Nullable Fault> write(List<Copy> copies);

  void close();
}
