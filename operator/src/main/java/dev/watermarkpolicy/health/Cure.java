package dev.watermarkpolicy.health;

import dev.watermarkpolicy.protocol.Setting;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Settings that end a diagnosis, and fit the budget.
 *
 * @param values those for the one source; may be empty
 * @param idleTimeout for all sources, where the budget would refuse the policy without one
 */
public record Cure(String source, Map<Setting, String> values, @Nullable Duration idleTimeout) {}
