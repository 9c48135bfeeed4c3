package dev.watermarkpolicy.agent.settings;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns the text of one settings file into settings. */
final class SettingsParser {
  private static final Pattern OF_SOURCE = Pattern.compile("sources\\.(0|[1-9]\\d{0,8})\\.(.+)");

  /** The operator writes newer keys as comments, for agents that would refuse the file for them. */
  private static final Pattern SINCE_2 = Pattern.compile("^#since-2 ", Pattern.MULTILINE);

  private static final int LONGEST_MESSAGE = 1000;

  private final Map<Key, Object> defaults = new EnumMap<>(Key.class);
  private final SortedMap<Integer, Map<Key, Object>> sources = new TreeMap<>();
  private final Map<Integer, Glob> names = new HashMap<>();
  private final List<String> problems = new ArrayList<>();
  private boolean filtersHeartbeats;

  Settings parse(String text) {
    SortedMap<String, String> properties = properties(text);
    properties.forEach(
        (key, value) -> {
          try {
            read(key, value);
          } catch (IllegalArgumentException e) {
            problems.add(key + ": " + e.getMessage());
          }
        });
    SourceSettings top = new SourceSettings(defaults);
    requireHoldBack("", top);
    List<Map.Entry<Glob, SourceSettings>> overrides = new ArrayList<>();
    sources.forEach(
        (index, values) -> {
          Glob name = names.get(index);
          SourceSettings source = new SourceSettings(values).over(top);
          requireHoldBack("sources." + index + ".", source);
          if (name == null) {
            problems.add("sources." + index + ".name: missing");
          } else {
            overrides.add(Map.entry(name, source));
          }
        });
    if (!problems.isEmpty()) {
      String message = String.join("; ", problems);
      throw new IllegalArgumentException(
          message.substring(0, Math.min(message.length(), LONGEST_MESSAGE)));
    }
    return new Settings(top, overrides, filtersHeartbeats, digest(properties), null);
  }

  private void read(String name, String value) {
    Matcher ofSource = OF_SOURCE.matcher(name);
    if (ofSource.matches()) {
      int index = Integer.parseInt(ofSource.group(1));
      Map<Key, Object> values = sources.computeIfAbsent(index, i -> new EnumMap<>(Key.class));
      if (ofSource.group(2).equals("name")) {
        names.put(index, new Glob(value.strip()));
      } else {
        Key key = Key.named(ofSource.group(2));
        values.put(key, key.parse(value.strip()));
      }
    } else if (name.equals("heartbeat-filter")) {
      filtersHeartbeats = Key.oneOf(value.strip(), "true", "false").equals("true");
    } else {
      Key key = Key.named(name);
      if (key.describesOneSource()) {
        throw new IllegalArgumentException("describes one source, so belongs under sources.N");
      }
      defaults.put(key, key.parse(value.strip()));
    }
  }

  /** No default is safe: only the user knows how far a producer can lag. */
  private void requireHoldBack(String prefix, SourceSettings source) {
    if (source.has(Key.QUIET_AFTER) && !source.has(Key.QUIET_HOLD_BACK)) {
      problems.add(prefix + Key.QUIET_HOLD_BACK.text() + ": needed with " + Key.QUIET_AFTER.text());
    }
  }

  private static SortedMap<String, String> properties(String text) {
    Properties properties = new Properties();
    String lines = text.startsWith("\uFEFF") ? text.substring(1) : text;
    try {
      properties.load(new StringReader(SINCE_2.matcher(lines).replaceAll("")));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    SortedMap<String, String> sorted = new TreeMap<>();
    properties.forEach((key, value) -> sorted.put((String) key, (String) value));
    return sorted;
  }

  private static String digest(SortedMap<String, String> properties) {
    try {
      MessageDigest sha = MessageDigest.getInstance("SHA-256");
      properties.forEach((key, value) -> sha.update((key + "=" + value + "\n").getBytes(UTF_8)));
      return String.format("%016x", ByteBuffer.wrap(sha.digest()).getLong());
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
