/**
 * Benchmarks on real Kafka and Flink: what each remedy loses and delays, and what the agent costs.
 */
@NullMarked
package dev.watermarkpolicy.bench;

import org.jspecify.annotations.NullMarked;
