/** Turns the results of the whole-system tests into the table of Flink versions in the docs. */
@NullMarked
package dev.watermarkpolicy.matrix;

import org.jspecify.annotations.NullMarked;
