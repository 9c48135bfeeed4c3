package dev.watermarkpolicy.policy;

import dev.watermarkpolicy.api.Names;
import dev.watermarkpolicy.report.Finding;
import dev.watermarkpolicy.report.Reason;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** All that the agent is told: settings for every source, and overrides by name. */
public record Settings(SourceSettings defaults, List<SourceSettings> overrides) {
  public static final String SOURCES = "sources.";
  public static final String HEARTBEAT_FILTER = "heartbeat-filter";

  static final String DEFAULTS_FIELD = "spec.watermark";

  private static final Pattern SOURCE_KEY = Pattern.compile("sources\\.([0-9]{1,6})\\.(.+)");

  /** What a source of this name runs with. */
  public SourceSettings forSource(String name) {
    return overrides.stream()
        .filter(o -> o.matches(name))
        .findFirst()
        .map(o -> o.over(defaults))
        .orElse(defaults);
  }

  /** Each set of settings that some source might run with. */
  public List<SourceSettings> possible() {
    boolean defaultsUnused = overrides.stream().anyMatch(o -> o.glob().equals("*"));
    return Stream.concat(
            defaultsUnused ? Stream.empty() : Stream.of(defaults),
            overrides.stream().map(o -> o.over(defaults)))
        .toList();
  }

  /** The live keys, without their prefix. */
  public SortedMap<String, String> keys() {
    SortedMap<String, String> keys = new TreeMap<>();
    defaults.values().forEach((setting, value) -> keys.put(setting.key(), value));
    for (int i = 0; i < overrides.size(); i++) {
      String prefix = SOURCES + i + ".";
      keys.put(prefix + "name", overrides.get(i).glob());
      overrides
          .get(i)
          .values()
          .forEach((setting, value) -> keys.put(prefix + setting.key(), value));
    }
    return keys;
  }

  /** Reads live keys, whoever wrote them. One that can't be read is left out and reported. */
  public static Settings ofKeys(Map<String, String> keys, Consumer<Finding> unreadable) {
    Map<Setting, String> defaults = new EnumMap<>(Setting.class);
    SortedMap<Integer, Map<Setting, String>> sources = new TreeMap<>();
    keys.forEach(
        (key, value) -> {
          Matcher source = SOURCE_KEY.matcher(key);
          boolean perSource = source.matches();
          Map<Setting, String> into =
              perSource
                  ? sources.computeIfAbsent(
                      Integer.valueOf(source.group(1)), i -> new EnumMap<>(Setting.class))
                  : defaults;
          String name = perSource ? source.group(2) : key;
          if (name.equals(perSource ? "name" : HEARTBEAT_FILTER)) {
            return;
          }
          try {
            Setting setting =
                Setting.withKey(name)
                    .orElseThrow(() -> new IllegalArgumentException("is not a key of ours"));
            into.put(setting, setting.canonical(value.strip()));
          } catch (IllegalArgumentException e) {
            unreadable.accept(
                new Finding(
                    Reason.SETTINGS_REJECTED,
                    Names.LIVE_PREFIX + key,
                    String.valueOf(e.getMessage())));
          }
        });
    List<SourceSettings> overrides = new ArrayList<>();
    sources.forEach(
        (i, values) ->
            overrides.add(
                new SourceSettings(
                    sourceField(i), keys.getOrDefault(SOURCES + i + ".name", ""), values)));
    return new Settings(new SourceSettings(DEFAULTS_FIELD, "*", defaults), overrides);
  }

  static String sourceField(int index) {
    return "spec.sources[" + index + "]";
  }
}
