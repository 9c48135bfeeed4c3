/** The Java agent that applies watermark settings to unmodified Flink jobs. */
@NullMarked
package dev.watermarkpolicy.agent;

import org.jspecify.annotations.NullMarked;
