/** The heartbeat producers' Deployments. */
@NullMarked
package dev.watermarkpolicy.controller.heartbeats;

import org.jspecify.annotations.NullMarked;
