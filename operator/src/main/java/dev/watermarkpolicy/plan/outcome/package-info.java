/** Where one target stands, and the Events that say so. */
@NullMarked
package dev.watermarkpolicy.plan.outcome;

import org.jspecify.annotations.NullMarked;
