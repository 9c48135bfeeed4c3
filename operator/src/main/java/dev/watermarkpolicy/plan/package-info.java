/**
 * Deciding: policies and what is known of deployments go in, and plans and findings come out. No
 * client, no clock.
 */
@NullMarked
package dev.watermarkpolicy.plan;

import org.jspecify.annotations.NullMarked;
