/** Whether a job may be restarted, and whose turn it is. */
@NullMarked
package dev.watermarkpolicy.plan.restarts;

import org.jspecify.annotations.NullMarked;
