/** A policy's status and Events, from the outcomes of its targets. */
@NullMarked
package dev.watermarkpolicy.plan.status;

import org.jspecify.annotations.NullMarked;
