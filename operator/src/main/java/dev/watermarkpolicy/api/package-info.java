/** The WatermarkPolicy resource, from which the CRD is generated, and the names that we store. */
@NullMarked
package dev.watermarkpolicy.api;

import org.jspecify.annotations.NullMarked;
