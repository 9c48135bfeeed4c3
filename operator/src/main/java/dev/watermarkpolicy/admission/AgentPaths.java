package dev.watermarkpolicy.admission;

import dev.watermarkpolicy.api.Names;

/** Where the agent's files are in a TaskManager's pod. */
public final class AgentPaths {
  static final String MAIN_CONTAINER = "flink-main-container";

  public static final String AGENT_VOLUME = "watermark-agent";
  static final String AGENT_DIRECTORY = "/opt/watermark-agent";

  static final String AGENT_JAR = AGENT_DIRECTORY + "/" + AgentJar.FILE;

  // Mounted as a directory, because the kubelet never updates a file mounted by subPath.
  static final String SETTINGS_VOLUME = "watermark-policy";
  static final String SETTINGS_DIRECTORY = "/etc/watermark-policy";

  static final String FLAG =
      "-javaagent:" + AGENT_JAR + "=" + SETTINGS_DIRECTORY + "/" + Names.SETTINGS_FILE;

  private AgentPaths() {}
}
