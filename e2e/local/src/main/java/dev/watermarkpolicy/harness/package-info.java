/** Real Kafka and Flink in child JVMs on loopback, with producers and exact window counting. */
@NullMarked
package dev.watermarkpolicy.harness;

import org.jspecify.annotations.NullMarked;
