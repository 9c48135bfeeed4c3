package dev.watermarkpolicy.job;

import dev.watermarkpolicy.policy.Setting;
import dev.watermarkpolicy.report.Text;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The live keys, as agents of different releases read them. A TaskManager keeps its agent until its
 * pod is replaced, and the first release's refuses a whole file for one key that it does not know.
 */
public final class AgentKeys {
  /** The version of the keys that today's agent knows. */
  static final int VERSION = 2;

  /** Begins the line of a key that version 2 added, so that version 1 takes it for a comment. */
  static final String SINCE_2 = "#since-2 ";

  private static final List<Setting> ADDED = List.of(Setting.MAX_PRODUCER_LAG, Setting.NEVER_WAIT);

  private AgentKeys() {}

  /** The setting behind a key, if version 2 added it. */
  public static Optional<Setting> added(String key) {
    return ADDED.stream()
        .filter(s -> key.equals(s.key()) || key.endsWith("." + s.key()))
        .findFirst();
  }

  /** What an agent reports once it runs with all of these keys that it knows. */
  static String digest(SortedMap<String, String> keys, int version) {
    SortedMap<String, String> known = new TreeMap<>(keys);
    known.keySet().removeIf(key -> version < VERSION && added(key).isPresent());
    return Text.digest(known);
  }
}
