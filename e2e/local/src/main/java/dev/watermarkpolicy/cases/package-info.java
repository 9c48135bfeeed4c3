/** Jobs of several subtasks and inputs with their traffic, for both tests and benchmarks. */
@NullMarked
package dev.watermarkpolicy.cases;

import org.jspecify.annotations.NullMarked;
