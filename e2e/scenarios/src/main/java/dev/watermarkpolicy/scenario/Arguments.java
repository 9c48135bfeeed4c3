package dev.watermarkpolicy.scenario;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;

/** The job's {@code key=value} arguments. Durations are in ISO form. */
final class Arguments {
  private static final String KAFKA = "kafka.";

  private final Map<String, String> values = new HashMap<>();

  Arguments(String[] arguments) {
    for (String argument : arguments) {
      int split = argument.indexOf('=');
      values.put(argument.substring(0, split), argument.substring(split + 1));
    }
  }

  boolean has(String key) {
    return values.containsKey(key);
  }

  String text(String key) {
    return Objects.requireNonNull(values.get(key), key);
  }

  String text(String key, String ifAbsent) {
    return values.getOrDefault(key, ifAbsent);
  }

  Duration duration(String key) {
    return Duration.parse(text(key));
  }

  Properties kafka() {
    Properties properties = new Properties();
    values.forEach(
        (key, value) -> {
          if (key.startsWith(KAFKA)) {
            properties.setProperty(key.substring(KAFKA.length()), value);
          }
        });
    return properties;
  }
}
