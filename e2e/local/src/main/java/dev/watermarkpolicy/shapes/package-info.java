/** Unmodified jobs in the shapes that people run, with their traffic and their exact results. */
@NullMarked
package dev.watermarkpolicy.shapes;

import org.jspecify.annotations.NullMarked;
