/** What the reconcilers and the producers share. */
@NullMarked
package dev.watermarkpolicy.controller.context;

import org.jspecify.annotations.NullMarked;
