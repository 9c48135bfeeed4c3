/**
 * Every private member of Flink and Kafka that the agent uses, with one class for each of theirs.
 */
@NullMarked
package dev.watermarkpolicy.agent.access;

import org.jspecify.annotations.NullMarked;
