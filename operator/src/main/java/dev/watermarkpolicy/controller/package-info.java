/** Watches the cluster, asks the planner, and writes what it says. */
@NullMarked
package dev.watermarkpolicy.controller;

import org.jspecify.annotations.NullMarked;
