package dev.watermarkpolicy.agent.decide;

import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes one JSON object. The agent brings no library for it into other people's JVMs. */
final class Json {
  private final StringJoiner members = new StringJoiner(",", "{", "}");

  /** A number, or JSON that is already written. */
  Json raw(String key, Object value) {
    members.add(quote(key) + ":" + value);
    return this;
  }

  /** Left out if null. */
  Json text(String key, @Nullable String value) {
    return value == null ? this : raw(key, quote(value));
  }

  /** Left out if empty. */
  Json texts(String key, List<String> values) {
    return values.isEmpty()
        ? this
        : raw(key, values.stream().map(Json::quote).collect(Collectors.joining(",", "[", "]")));
  }

  /** Left out if {@link Rules#NONE}. */
  Json millis(String key, long value) {
    return value == Rules.NONE ? this : raw(key, value);
  }

  /** Left out if false. */
  Json flag(String key, boolean value) {
    return value ? raw(key, true) : this;
  }

  static String quote(String text) {
    StringBuilder quoted = new StringBuilder("\"");
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '"' || c == '\\' || c < ' ' || Character.isSurrogate(c)) {
        quoted.append(String.format("\\u%04x", (int) c));
      } else {
        quoted.append(c);
      }
    }
    return quoted.append('"').toString();
  }

  @Override
  public String toString() {
    return members.toString();
  }
}
