/** Copies late records to a topic of their own. */
@NullMarked
package dev.watermarkpolicy.agent.late;

import org.jspecify.annotations.NullMarked;
