package dev.watermarkpolicy.agent.settings;

import java.util.HashMap;
import java.util.Map;

/** What the file asks of one source. A key that is absent leaves the job's own behaviour. */
public final class SourceSettings {
  private final Map<Key, Object> values;

  SourceSettings(Map<Key, Object> values) {
    this.values = Map.copyOf(values);
  }

  public boolean has(Key key) {
    return values.containsKey(key);
  }

  public long millis(Key key, long ifAbsent) {
    return (Long) values.getOrDefault(key, ifAbsent);
  }

  public boolean is(Key key, String word) {
    return word.equals(values.get(key));
  }

  SourceSettings over(SourceSettings defaults) {
    Map<Key, Object> merged = new HashMap<>(defaults.values);
    merged.putAll(values);
    return new SourceSettings(merged);
  }
}
