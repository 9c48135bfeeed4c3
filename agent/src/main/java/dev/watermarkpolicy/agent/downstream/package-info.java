/** Keeps idleness safe in the operators that merge watermarks from several inputs. */
@NullMarked
package dev.watermarkpolicy.agent.downstream;

import org.jspecify.annotations.NullMarked;
