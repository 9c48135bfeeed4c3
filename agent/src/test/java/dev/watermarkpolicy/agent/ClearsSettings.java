package dev.watermarkpolicy.agent;

import dev.watermarkpolicy.agent.settings.AgentSettings;
import dev.watermarkpolicy.agent.settings.LiveSettings;
import org.junit.jupiter.api.AfterEach;

/** The agent's settings belong to the whole JVM, so a test that changes them must put them back. */
public abstract class ClearsSettings {
  @AfterEach
  protected void clearSettings() {
    LiveSettings.set(AgentSettings.NONE);
  }
}
