/** Decides which heartbeats may be sent, and with what time; talks to no server. */
@NullMarked
package dev.watermarkpolicy.heartbeat;

import org.jspecify.annotations.NullMarked;
