/** Clocks, logging, and keeping the agent's faults from the job. */
@NullMarked
package dev.watermarkpolicy.agent.support;

import org.jspecify.annotations.NullMarked;
