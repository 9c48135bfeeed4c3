/** Logging and reflection. */
@NullMarked
package dev.watermarkpolicy.agent.support;

import org.jspecify.annotations.NullMarked;
