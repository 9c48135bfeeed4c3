package dev.watermarkpolicy.agent.settings;

/** This JVM's settings. Static, because code woven into Flink has no other way to them. */
public final class LiveSettings {
  private static volatile AgentSettings settings = AgentSettings.NONE;

  /** Read for every Kafka record, so it is kept where one load reaches it. */
  private static volatile boolean filtersHeartbeats;

  private LiveSettings() {}

  public static boolean filtersHeartbeats() {
    return filtersHeartbeats;
  }

  public static AgentSettings get() {
    return settings;
  }

  public static void set(AgentSettings next) {
    // First, so that no report says it filters before it does.
    filtersHeartbeats = next.keys.filtersHeartbeats();
    settings = next;
  }
}
