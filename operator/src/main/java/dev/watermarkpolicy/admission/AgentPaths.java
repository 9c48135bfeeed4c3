package dev.watermarkpolicy.admission;

import dev.watermarkpolicy.api.Names;

/** Where the agent's files are: in our image, and in a TaskManager's pod. */
final class AgentPaths {
  static final String IMAGE_OPERATOR_JAR = "/app/watermark-operator.jar";
  static final String IMAGE_AGENT_JAR = "/app/watermark-agent.jar";

  static final String MAIN_CONTAINER = "flink-main-container";
  static final String INIT_CONTAINER = "watermark-agent";

  static final String AGENT_VOLUME = "watermark-agent";
  static final String AGENT_DIRECTORY = "/opt/watermark-agent";
  static final String AGENT_FILE = "watermark-agent.jar";
  static final String AGENT_JAR = AGENT_DIRECTORY + "/" + AGENT_FILE;

  // Mounted as a directory, because the kubelet never updates a file mounted by subPath.
  static final String SETTINGS_VOLUME = "watermark-policy";
  static final String SETTINGS_DIRECTORY = "/etc/watermark-policy";

  static final String FLAG =
      "-javaagent:" + AGENT_JAR + "=" + SETTINGS_DIRECTORY + "/" + Names.SETTINGS_FILE;

  private AgentPaths() {}
}
