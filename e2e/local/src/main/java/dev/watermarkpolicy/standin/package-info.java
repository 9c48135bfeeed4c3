/** The real operator, among stand-ins for the API server, a node and Apache's Flink operator. */
@NullMarked
package dev.watermarkpolicy.standin;

import org.jspecify.annotations.NullMarked;
