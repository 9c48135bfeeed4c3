/** Where the agent's calls are woven into Flink's classes. */
@NullMarked
package dev.watermarkpolicy.agent.hook;

import org.jspecify.annotations.NullMarked;
