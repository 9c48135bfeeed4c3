/** A Flink job, unaware of the agent, that counts records per window in many configurable ways. */
@NullMarked
package dev.watermarkpolicy.scenario;

import org.jspecify.annotations.NullMarked;
