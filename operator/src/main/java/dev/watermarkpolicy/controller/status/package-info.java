/** What is remembered of each target between reconciles, and its metrics. */
@NullMarked
package dev.watermarkpolicy.controller.status;

import org.jspecify.annotations.NullMarked;
