/** Finds the bound of a SQL watermark expression. */
@NullMarked
package dev.watermarkpolicy.agent.sql;

import org.jspecify.annotations.NullMarked;
