package dev.watermarkpolicy.admission;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** TaskManager pods for tests. */
public final class Pods {
  private static final YAMLMapper YAML = new YAMLMapper();

  private Pods() {}

  public static ObjectNode taskManager() {
    try (InputStream in = Pods.class.getResourceAsStream("/admission/taskmanager.yaml")) {
      return (ObjectNode) YAML.readTree(in);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** With these fields of the main container replaced; null removes one. */
  public static ObjectNode taskManager(String mainContainerFields) {
    ObjectNode pod = taskManager();
    mainContainer(pod).setAll((ObjectNode) yaml(mainContainerFields));
    mainContainer(pod).removeNulls();
    return pod;
  }

  static ObjectNode mainContainer(JsonNode pod) {
    return (ObjectNode) pod.at("/spec/containers/1");
  }

  static JsonNode yaml(String text) {
    try {
      return YAML.readTree(text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
