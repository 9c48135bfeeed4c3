package dev.watermarkpolicy.agent.settings;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The last good contents of the settings file, and what is wrong with the file now, if anything.
 */
public final class Settings {
  public static final Settings NONE = parse("");

  private final SourceSettings defaults;
  private final List<Map.Entry<Glob, SourceSettings>> overrides;
  private final boolean filtersHeartbeats;
  private final String digest;
  private final @Nullable String error;

  Settings(
      SourceSettings defaults,
      List<Map.Entry<Glob, SourceSettings>> overrides,
      boolean filtersHeartbeats,
      String digest,
      @Nullable String error) {
    this.defaults = defaults;
    this.overrides = List.copyOf(overrides);
    this.filtersHeartbeats = filtersHeartbeats;
    this.digest = digest;
    this.error = error;
  }

  /** Reads Java properties, or throws an IllegalArgumentException that names each bad key. */
  public static Settings parse(String text) {
    return new SettingsParser().parse(text);
  }

  public SourceSettings forSource(String name) {
    return overrides.stream()
        .filter(override -> override.getKey().matches(name))
        .map(Map.Entry::getValue)
        .findFirst()
        .orElse(defaults);
  }

  public boolean filtersHeartbeats() {
    return filtersHeartbeats;
  }

  /** Whether some source or assigner is to be passed while it has nothing to read. */
  public boolean passesSilence() {
    return passesSilence(defaults)
        || overrides.stream().anyMatch(override -> passesSilence(override.getValue()));
  }

  private static boolean passesSilence(SourceSettings source) {
    return source.has(Key.IDLE_TIMEOUT)
        || source.has(Key.QUIET_AFTER)
        || source.is(Key.NEVER_WAIT, "true");
  }

  /** Identifies the keys and values, so that the operator can tell which are in force. */
  public String digest() {
    return digest;
  }

  public @Nullable String error() {
    return error;
  }

  Settings withError(String error) {
    return new Settings(defaults, overrides, filtersHeartbeats, digest, error);
  }
}
