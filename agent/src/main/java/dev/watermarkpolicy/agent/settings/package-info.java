/** The settings file: its syntax, and following it while the job runs. */
@NullMarked
package dev.watermarkpolicy.agent.settings;

import org.jspecify.annotations.NullMarked;
