/** Adds the agent to TaskManager pods as they are created, and keeps the webhooks registered. */
@NullMarked
package dev.watermarkpolicy.admission;

import org.jspecify.annotations.NullMarked;
