/** The steps that {@code ./demo} tells, with each claim checked as it is made. */
@NullMarked
package dev.watermarkpolicy.demo;

import org.jspecify.annotations.NullMarked;
