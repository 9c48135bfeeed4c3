/** Puts Flink's sources and watermark assigners under the settings. */
@NullMarked
package dev.watermarkpolicy.agent.flink;

import org.jspecify.annotations.NullMarked;
