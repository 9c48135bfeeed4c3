package dev.watermarkpolicy.protocol;

import java.util.Arrays;

/** Why the agent can't honour a key for a source. */
public enum Obstacle {
  BOUND_UNKNOWN("BoundUnknown"),
  CUSTOM_GENERATOR("CustomGenerator"),
  PROCESSING_TIME_IN_SQL("ProcessingTimeInSql"),
  NO_TIMESTAMPS("NoTimestamps"),
  WATERMARKS_DISABLED("WatermarksDisabled"),
  DOWNSTREAM_ASSIGNER("DownstreamAssigner"),
  LEGACY_SOURCE("LegacySource"),
  NO_KAFKA_RECORD("NoKafkaRecord"),
  LATE_TOPIC_SUBSCRIBED("LateTopicSubscribed"),
  HOOK_DOES_NOT_FIT("HookDoesNotFit");

  private final String label;

  Obstacle(String label) {
    this.label = label;
  }

  /** One that only a later agent knows counts as a hook that does not fit. */
  public static Obstacle labelled(String label) {
    return Arrays.stream(values())
        .filter(it -> it.label.equals(label))
        .findFirst()
        .orElse(HOOK_DOES_NOT_FIT);
  }

  public String label() {
    return label;
  }
}
