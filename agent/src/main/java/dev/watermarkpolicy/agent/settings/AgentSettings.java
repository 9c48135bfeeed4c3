package dev.watermarkpolicy.agent.settings;

import dev.watermarkpolicy.protocol.LiveKeys;
import dev.watermarkpolicy.protocol.Setting;
import dev.watermarkpolicy.protocol.SettingsFormat;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The keys in force, and what is wrong with the settings file now, if anything. */
public final class AgentSettings {
  public static final AgentSettings NONE = new AgentSettings(LiveKeys.NONE, null);

  private static final int LONGEST_ERROR = 1000;

  public final LiveKeys keys;
  public final String digest;
  public final @Nullable String error;

  private AgentSettings(LiveKeys keys, @Nullable String error) {
    this.keys = keys;
    this.digest = keys.digest(Setting.VERSION);
    this.error = error == null ? null : error.substring(0, Math.min(error.length(), LONGEST_ERROR));
  }

  /** The settings once the file has this text. */
  public AgentSettings next(String file) {
    LiveKeys read;
    try {
      read = LiveKeys.replacing(keys.accepted(), SettingsFormat.read(file));
    } catch (IllegalArgumentException e) {
      return withError(String.valueOf(e.getMessage()));
    }
    String problems =
        read.problems().entrySet().stream()
            .map(problem -> problem.getKey() + ": " + problem.getValue())
            .collect(Collectors.joining("; "));
    return new AgentSettings(read, problems.isEmpty() ? null : problems);
  }

  AgentSettings withError(String error) {
    return new AgentSettings(keys, error);
  }
}
