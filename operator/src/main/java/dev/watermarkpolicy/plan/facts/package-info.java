/** What is known of one deployment, and what a policy would make of it. */
@NullMarked
package dev.watermarkpolicy.plan.facts;

import org.jspecify.annotations.NullMarked;
