package dev.watermarkpolicy.agent.decide;

import dev.watermarkpolicy.agent.settings.Key;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one subtask tells the operator. A value that is absent or unknown is NONE, or left out. */
public final class Report {
  private final Rules rules;
  private final boolean asksBroker;
  private final List<String> lagUnknown;
  private final List<String> deletedTopics;
  private final long skewNeededMs;

  Report(
      Rules rules,
      boolean asksBroker,
      List<String> lagUnknown,
      List<String> deletedTopics,
      long skewNeededMs) {
    this.rules = rules;
    this.asksBroker = asksBroker;
    this.lagUnknown = lagUnknown;
    this.deletedTopics = deletedTopics;
    this.skewNeededMs = skewNeededMs;
  }

  /** For a source whose watermarks no setting can change. */
  public static Report of(Rules rules) {
    return new Report(rules, false, List.of(), List.of(), Rules.NONE);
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
    Json json =
        new Json().raw("v", 1).text("source", rules.job.source).text("kind", rules.job.kind.text);
    if (!inForce) {
      return json.toString();
    }
    boolean quiet = rules.quietAfterMs != Rules.NONE;
    String backlog = asksBroker ? "Broker" : "Reader";
    json.text("settings", rules.settings.digest())
        .raw("keys", Key.VERSION)
        .text("settingsError", rules.settings.error())
        .text("kafkaGroup", kafkaGroup)
        .millis("intervalMs", rules.job.intervalMs)
        .millis("ownOutOfOrdernessMs", ownOutOfOrdernessMs())
        .millis("ownIdleTimeoutMs", ownIdleTimeoutMs())
        .millis("outOfOrdernessMs", outOfOrdernessMs())
        .millis("idleTimeoutMs", idleTimeoutMs())
        .millis("maxProducerLagMs", rules.producerLagMs)
        .flag("neverWait", rules.neverWait)
        .millis("maxFutureSkewMs", rules.futureSkewMs)
        .millis("skewNeededMs", skewNeededMs)
        .text("emit", rules.perEvent ? "PerEvent" : null)
        .text("time", rules.processingTime ? "Processing" : null)
        .millis("quietAfterMs", rules.quietAfterMs)
        .millis("quietHoldBackMs", quiet ? rules.quietHoldBackMs : Rules.NONE)
        .text("backlog", quiet || rules.mergesSplits() ? backlog : null)
        .flag("filtersHeartbeats", rules.filtersHeartbeats)
        .texts("lagUnknown", lagUnknown)
        .texts("deletedTopics", deletedTopics);
    if (!rules.unsupported.isEmpty()) {
      Json reasons = new Json();
      rules.unsupported.forEach(reasons::text);
      json.raw("unsupported", reasons);
    }
    return json.toString();
  }
}
