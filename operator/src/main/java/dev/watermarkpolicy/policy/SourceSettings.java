package dev.watermarkpolicy.policy;

import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;

/**
 * The settings for the sources that a glob matches.
 *
 * @param field where a policy sets them
 * @param values each in its canonical form
 */
public record SourceSettings(String field, String glob, Map<Setting, String> values) {
  public boolean has(Setting setting) {
    return values.containsKey(setting);
  }

  public Optional<Duration> duration(Setting setting) {
    return Optional.ofNullable(values.get(setting)).map(Durations::parse);
  }

  public boolean perEvent() {
    return Setting.PER_EVENT.equals(values.get(Setting.EMIT));
  }

  public boolean processingTime() {
    return Setting.PROCESSING.equals(values.get(Setting.TIME));
  }

  public boolean neverWait() {
    return Boolean.parseBoolean(values.get(Setting.NEVER_WAIT));
  }

  /** Whether a silent partition is passed, for which the agent must know the producers' lag. */
  public boolean passesSilence() {
    return has(Setting.IDLE_TIMEOUT) || has(Setting.QUIET_AFTER);
  }

  public String fieldOf(Setting setting) {
    return field + "." + setting.field();
  }

  /** Whether the glob matches the whole name. Takes at most the product of their lengths. */
  public boolean matches(String name) {
    int g = 0;
    int n = 0;
    int star = -1;
    int resume = 0;
    while (n < name.length()) {
      if (g < glob.length() && glob.charAt(g) == '*') {
        star = g++;
        resume = n;
      } else if (g < glob.length() && (glob.charAt(g) == '?' || glob.charAt(g) == name.charAt(n))) {
        g++;
        n++;
      } else if (star >= 0) {
        g = star + 1;
        n = ++resume;
      } else {
        return false;
      }
    }
    return glob.substring(g).chars().allMatch(c -> c == '*');
  }

  /** These settings, with the defaults for those that are unset. */
  SourceSettings over(SourceSettings defaults) {
    Map<Setting, String> merged = new EnumMap<>(Setting.class);
    merged.putAll(defaults.values);
    merged.putAll(values);
    return new SourceSettings(field, glob, merged);
  }
}
