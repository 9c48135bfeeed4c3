/** Measures where a job waits: the keyed operators, which alone can have event-time timers. */
@NullMarked
package dev.watermarkpolicy.agent.keyed;

import org.jspecify.annotations.NullMarked;
