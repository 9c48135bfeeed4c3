/** The resources that we watch, as every replica keeps them. */
@NullMarked
package dev.watermarkpolicy.controller.cache;

import org.jspecify.annotations.NullMarked;
