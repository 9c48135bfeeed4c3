/** Every write to the API server. */
@NullMarked
package dev.watermarkpolicy.controller.write;

import org.jspecify.annotations.NullMarked;
