package dev.watermarkpolicy.agent.decide;

import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What one subtask tells the operator. A value that is absent or unknown is NONE, or left out. */
public final class Report {
  private final Rules rules;
  private final boolean asksBroker;
  private final List<String> lagUnknown;

  Report(Rules rules, boolean asksBroker, List<String> lagUnknown) {
    this.rules = rules;
    this.asksBroker = asksBroker;
    this.lagUnknown = lagUnknown;
  }

  /** For a source whose watermarks no setting can change. */
  public static Report of(Rules rules) {
    return new Report(rules, false, List.of());
  }

  public long ownOutOfOrdernessMs() {
    return rules.job.kind.makesWatermarks() ? rules.ownBoundMs : Rules.NONE;
  }

  public long ownIdleTimeoutMs() {
    return rules.job.idleTimeoutMs;
  }

  public long outOfOrdernessMs() {
    return rules.job.kind.makesWatermarks() ? rules.boundMs : Rules.NONE;
  }

  public long idleTimeoutMs() {
    return rules.replacesIdleness() ? rules.idleTimeoutMs : rules.job.idleTimeoutMs;
  }

  /** Until the settings are in force it only names the source, so as to claim nothing. */
  public String json(boolean inForce, @Nullable String kafkaGroup) {
    boolean quiet = rules.quietAfterMs != Rules.NONE;
    String backlog = asksBroker ? "Broker" : "Reader";
    StringJoiner json = new StringJoiner(",", "{", "}").add("\"v\":1");
    text(json, "source", rules.job.source);
    text(json, "kind", rules.job.kind.text);
    if (!inForce) {
      return json.toString();
    }
    text(json, "settings", rules.settings.digest());
    text(json, "settingsError", rules.settings.error());
    text(json, "kafkaGroup", kafkaGroup);
    millis(json, "intervalMs", rules.job.intervalMs);
    millis(json, "ownOutOfOrdernessMs", ownOutOfOrdernessMs());
    millis(json, "ownIdleTimeoutMs", ownIdleTimeoutMs());
    millis(json, "outOfOrdernessMs", outOfOrdernessMs());
    millis(json, "idleTimeoutMs", idleTimeoutMs());
    millis(json, "maxFutureSkewMs", rules.futureSkewMs);
    text(json, "emit", rules.perEvent ? "PerEvent" : null);
    text(json, "time", rules.processingTime ? "Processing" : null);
    millis(json, "quietAfterMs", rules.quietAfterMs);
    millis(json, "quietHoldBackMs", quiet ? rules.quietHoldBackMs : Rules.NONE);
    text(json, "backlog", quiet || rules.idleTimeoutMs != Rules.NONE ? backlog : null);
    if (!lagUnknown.isEmpty()) {
      json.add(
          lagUnknown.stream()
              .map(Report::quote)
              .collect(Collectors.joining(",", "\"lagUnknown\":[", "]")));
    }
    if (rules.filtersHeartbeats) {
      json.add("\"filtersHeartbeats\":true");
    }
    if (!rules.unsupported.isEmpty()) {
      StringJoiner reasons = new StringJoiner(",", "\"unsupported\":{", "}");
      rules.unsupported.forEach((key, reason) -> text(reasons, key, reason));
      json.add(reasons.toString());
    }
    return json.toString();
  }

  private static void text(StringJoiner json, String key, @Nullable String value) {
    if (value != null) {
      json.add(quote(key) + ":" + quote(value));
    }
  }

  private static void millis(StringJoiner json, String key, long value) {
    if (value != Rules.NONE) {
      json.add(quote(key) + ":" + value);
    }
  }

  private static String quote(String text) {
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
}
