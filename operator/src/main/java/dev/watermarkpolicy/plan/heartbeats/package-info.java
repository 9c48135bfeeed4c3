/** Which heartbeat producer a policy has, and whether it may run. */
@NullMarked
package dev.watermarkpolicy.plan.heartbeats;

import org.jspecify.annotations.NullMarked;
