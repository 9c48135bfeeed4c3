package dev.watermarkpolicy.protocol;

import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Properties;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * The agent's file: Java properties. A TaskManager keeps its agent until its pod is replaced, and
 * the first release's refuses a whole file for one key that it does not know. So a later key is
 * written behind a mark that such an agent takes for a comment.
 */
public final class SettingsFormat {
  private static final Pattern MARK = Pattern.compile("^#since-[0-9]+ ", Pattern.MULTILINE);

  private SettingsFormat() {}

  /** Text that reads back as exactly the accepted keys, whatever their values hold. */
  public static String write(LiveKeys keys) {
    return write(keys, List.of());
  }

  /** For a session cluster, some of whose jobs have keys of their own. */
  public static String write(LiveKeys keys, List<SessionJobKeys> jobs) {
    StringBuilder file = new StringBuilder();
    keys.accepted().forEach((key, value) -> file.append(line(keys.since(key), key, value)));
    for (int i = 0; i < jobs.size(); i++) {
      jobs.get(i).at(i).forEach((key, value) -> file.append(line(2, key, value)));
    }
    return file.toString();
  }

  private static String line(int since, String key, String value) {
    return (since > 1 ? "#since-" + since + " " : "") + key + "=" + escape(value) + "\n";
  }

  /** Throws an IllegalArgumentException for a malformed Unicode escape. */
  public static SortedMap<String, String> read(String file) {
    Properties properties = new Properties();
    try {
      properties.load(
          new StringReader(MARK.matcher(file.replaceFirst("^\uFEFF", "")).replaceAll("")));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    SortedMap<String, String> keys = new TreeMap<>();
    properties.forEach((key, value) -> keys.put((String) key, (String) value));
    return keys;
  }

  // Properties.store would stamp the time into the file, and orders keys by chance.
  private static String escape(String text) {
    StringBuilder escaped = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c < ' ' || c > '~') {
        escaped.append(String.format("\\u%04x", (int) c));
      } else {
        escaped.append(c == '\\' || c == ' ' ? "\\" : "").append(c);
      }
    }
    return escaped.toString();
  }
}
