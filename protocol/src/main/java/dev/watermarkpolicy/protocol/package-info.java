/** What the operator and the agent tell each other: settings one way, and reports the other. */
@NullMarked
package dev.watermarkpolicy.protocol;

import org.jspecify.annotations.NullMarked;
