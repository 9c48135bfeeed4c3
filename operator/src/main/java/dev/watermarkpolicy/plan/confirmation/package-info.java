/** Whether the running job confirms its keys. */
@NullMarked
package dev.watermarkpolicy.plan.confirmation;

import org.jspecify.annotations.NullMarked;
