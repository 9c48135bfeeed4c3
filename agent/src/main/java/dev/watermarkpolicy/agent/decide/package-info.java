/** Decides each subtask's watermark and idleness, knowing nothing of Flink or Kafka. */
@NullMarked
package dev.watermarkpolicy.agent.decide;

import org.jspecify.annotations.NullMarked;
