/** The commands of {@code watermark-operator.jar}. */
@NullMarked
package dev.watermarkpolicy.cli;

import org.jspecify.annotations.NullMarked;
