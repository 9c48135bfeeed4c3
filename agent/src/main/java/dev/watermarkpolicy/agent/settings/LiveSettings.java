package dev.watermarkpolicy.agent.settings;

/** This JVM's settings. Static, because code woven into Flink has no other way to them. */
public final class LiveSettings {
  private static volatile Settings settings = Settings.NONE;

  private LiveSettings() {}

  public static Settings get() {
    return settings;
  }

  public static void set(Settings next) {
    settings = next;
  }
}
