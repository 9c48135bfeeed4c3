/** A policy, read once into values that can't be invalid, and the budget that it is held to. */
@NullMarked
package dev.watermarkpolicy.policy;

import org.jspecify.annotations.NullMarked;
