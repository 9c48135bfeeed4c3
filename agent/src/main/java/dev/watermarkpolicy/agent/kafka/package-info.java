/** Sees into Flink's Kafka connector, shaded or not: backlog and heartbeats. */
@NullMarked
package dev.watermarkpolicy.agent.kafka;

import org.jspecify.annotations.NullMarked;
