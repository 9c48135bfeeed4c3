/** Which keys a deployment gets, and the edits that give them to it. */
@NullMarked
package dev.watermarkpolicy.plan.keys;

import org.jspecify.annotations.NullMarked;
