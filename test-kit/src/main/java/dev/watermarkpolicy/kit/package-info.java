/** What all tests, the benchmarks and the demo share: processes, waiting and stand-in servers. */
@NullMarked
package dev.watermarkpolicy.kit;

import org.jspecify.annotations.NullMarked;
