package dev.watermarkpolicy.admission;

import static dev.watermarkpolicy.testing.Manifests.yaml;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.watermarkpolicy.kit.Project;
import java.nio.file.Path;

/** TaskManager pods for tests. */
public final class Pods {

  private Pods() {}

  public static ObjectNode taskManager() {
    return yaml(Project.read(Path.of("src/test/resources/admission/taskmanager.yaml")));
  }

  /** With these fields of the main container replaced; null removes one. */
  public static ObjectNode taskManager(String mainContainerFields) {
    ObjectNode pod = taskManager();
    mainContainer(pod).setAll(yaml(mainContainerFields));
    mainContainer(pod).removeNulls();
    return pod;
  }

  static ObjectNode mainContainer(JsonNode pod) {
    return (ObjectNode) pod.at("/spec/containers/1");
  }
}
