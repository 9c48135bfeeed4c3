package dev.watermarkpolicy.job;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.watermarkpolicy.api.Json;
import dev.watermarkpolicy.policy.SourceTiming;
import dev.watermarkpolicy.report.Text;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * What the agent says of one source or assigner in one subtask.
 *
 * @param settings the digest of the settings that it runs with
 * @param keysVersion which keys its agent knows; see {@link AgentKeys}
 * @param skewNeeded while most records are in the future, the skew that would admit them
 * @param unsupported for each key that it can't honour, the reason
 */
public record SourceReport(
    String source,
    String kind,
    String settings,
    int keysVersion,
    @Nullable String settingsError,
    Duration interval,
    @Nullable Duration ownOutOfOrderness,
    @Nullable Duration ownIdleTimeout,
    @Nullable Duration outOfOrderness,
    @Nullable Duration idleTimeout,
    @Nullable String backlog,
    boolean neverWait,
    List<String> lagUnknown,
    List<String> deletedTopics,
    @Nullable Duration skewNeeded,
    boolean filtersHeartbeats,
    @Nullable String kafkaGroup,
    Map<String, String> unsupported) {

  /** The end of the name of the gauge that holds a report. */
  public static final String GAUGE = ".watermarkPolicy.report";

  /** Reads a gauge's value; nothing if it is not a report in the one format that there is. */
  public static Optional<SourceReport> read(String gauge) {
    JsonNode report = Json.embedded(gauge);
    if (report.path("v").asInt() != 1) {
      return Optional.empty();
    }
    return Optional.of(
        new SourceReport(
            requireNonNullElse(text(report.path("source")), "(unnamed)"),
            report.path("kind").asText(),
            report.path("settings").asText(),
            report.path("keys").asInt(1),
            text(report.path("settingsError")),
            requireNonNullElse(millis(report.path("intervalMs")), SourceTiming.DEFAULT_INTERVAL),
            millis(report.path("ownOutOfOrdernessMs")),
            millis(report.path("ownIdleTimeoutMs")),
            millis(report.path("outOfOrdernessMs")),
            millis(report.path("idleTimeoutMs")),
            text(report.path("backlog")),
            report.path("neverWait").asBoolean(),
            report.path("lagUnknown").valueStream().map(JsonNode::asText).toList(),
            report.path("deletedTopics").valueStream().map(JsonNode::asText).toList(),
            millis(report.path("skewNeededMs")),
            report.path("filtersHeartbeats").asBoolean(),
            text(report.path("kafkaGroup")),
            Json.strings(report.path("unsupported"))));
  }

  /**
   * A SQL subtask learns its bound from its first record; one that has seen none shares its
   * siblings'.
   */
  public SourceReport among(List<SourceReport> siblings) {
    return siblings.stream()
        .filter(
            s ->
                ownOutOfOrderness == null
                    && s.ownOutOfOrderness != null
                    && s.source.equals(source)
                    && s.kind.equals(kind))
        .findFirst()
        .map(
            s ->
                new SourceReport(
                    source,
                    kind,
                    settings,
                    keysVersion,
                    settingsError,
                    interval,
                    s.ownOutOfOrderness,
                    ownIdleTimeout,
                    outOfOrderness != null ? outOfOrderness : s.outOfOrderness,
                    idleTimeout,
                    backlog,
                    neverWait,
                    lagUnknown,
                    deletedTopics,
                    skewNeeded,
                    filtersHeartbeats,
                    kafkaGroup,
                    unsupported))
        .orElse(this);
  }

  /** Whether it was given a bound, and has yet to learn the job's own, which that replaces. */
  public boolean awaitsOwnBound() {
    return kind.startsWith("Sql") && outOfOrderness != null && ownOutOfOrderness == null;
  }

  /** Whether it runs with these live keys, as far as its agent knows them. */
  public boolean runsWith(SortedMap<String, String> keys) {
    return settings.equals(AgentKeys.digest(keys, keysVersion));
  }

  public boolean hasEarlierAgent() {
    return keysVersion < AgentKeys.VERSION;
  }

  public boolean isLegacy() {
    return kind.equals("Legacy");
  }

  public boolean isAssigner() {
    return kind.endsWith("Assigner");
  }

  public boolean makesWatermarks() {
    return !isLegacy() && !kind.equals("NoWatermarks");
  }

  private static @Nullable String text(JsonNode node) {
    return node.asText("").isEmpty() ? null : Text.clip(node.asText(), 256);
  }

  private static @Nullable Duration millis(JsonNode node) {
    // Capped, so that a job's "forever" can't overflow a sum.
    return node.isNumber() ? Duration.ofMillis(Math.min(node.asLong(), Long.MAX_VALUE / 8)) : null;
  }
}
