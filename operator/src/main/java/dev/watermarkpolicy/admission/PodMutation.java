package dev.watermarkpolicy.admission;

import static dev.watermarkpolicy.admission.Patch.NODES;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.watermarkpolicy.api.Names;
import java.util.Optional;

/** What becomes of one TaskManager pod: a pure function of the pod, its job and the image. */
sealed interface PodMutation {
  /** The patch is empty for a pod that has all of the agent already. */
  record Inject(ArrayNode patch) implements PodMutation {}

  /** The patch only records the reason, for the policy's status. */
  record Skip(ArrayNode patch) implements PodMutation {}

  /** The pod can't take the agent, and its job must not run without. */
  record Deny(String why) implements PodMutation {}

  /**
   * Each piece is added only where it is missing, since the API server calls again after another
   * webhook has changed the pod.
   */
  static PodMutation of(JsonNode pod, Need need, AgentImage image) {
    JsonNode containers = pod.path("spec").path("containers");
    int index = Patch.indexOf(containers, AgentPaths.MAIN_CONTAINER);
    if (index < 0) {
      return without(pod, need, "the pod has no container named " + AgentPaths.MAIN_CONTAINER);
    }
    JsonNode main = containers.get(index);
    String path = "/spec/containers/" + index;
    Patch patch = new Patch(pod);
    Optional<String> obstacle = clash(pod, main, need).or(() -> JvmArgs.append(main, path, patch));
    if (obstacle.isPresent()) {
      return without(pod, need, obstacle.get());
    }

    ObjectNode jar = named(AgentPaths.AGENT_VOLUME);
    jar.putObject("emptyDir");
    ObjectNode settings = named(AgentPaths.SETTINGS_VOLUME);
    // A new job's pod can come before its settings ConfigMap. Most may start, and read the file
    // when it comes.
    settings
        .putObject("configMap")
        .put("name", need.configMapName())
        .put("optional", !need.required());
    patch.ensure("/spec/volumes", jar);
    patch.ensure("/spec/volumes", settings);
    patch.ensure(
        path + "/volumeMounts", mount(AgentPaths.AGENT_VOLUME, AgentPaths.AGENT_DIRECTORY));
    patch.ensure(
        path + "/volumeMounts", mount(AgentPaths.SETTINGS_VOLUME, AgentPaths.SETTINGS_DIRECTORY));
    patch.ensure("/spec/initContainers", InitContainer.beside(main, image));
    for (String secret : image.pullSecrets()) {
      patch.ensure("/spec/imagePullSecrets", named(secret));
    }
    patch.annotate(Names.AGENT_ANNOTATION, "injected");
    return new Inject(patch.operations());
  }

  /** Something of the pod's own under one of our names or paths. */
  private static Optional<String> clash(JsonNode pod, JsonNode main, Need need) {
    for (JsonNode volume : pod.path("spec").path("volumes")) {
      String name = volume.path("name").asText();
      if ((name.equals(AgentPaths.AGENT_VOLUME) && !volume.has("emptyDir"))
          || (name.equals(AgentPaths.SETTINGS_VOLUME)
              && !volume.path("configMap").path("name").asText().equals(need.configMapName()))) {
        return Optional.of("the pod has its own volume named " + name);
      }
    }
    for (JsonNode mount : main.path("volumeMounts")) {
      String name = mount.path("name").asText();
      String path = mount.path("mountPath").asText();
      if (name.equals(AgentPaths.AGENT_VOLUME) != path.equals(AgentPaths.AGENT_DIRECTORY)
          || name.equals(AgentPaths.SETTINGS_VOLUME)
              != path.equals(AgentPaths.SETTINGS_DIRECTORY)) {
        return Optional.of("the pod mounts its own volume " + name + " at " + path);
      }
    }
    if (Patch.indexOf(pod.path("spec").path("containers"), AgentPaths.INIT_CONTAINER) >= 0) {
      return Optional.of("the pod has its own container named " + AgentPaths.INIT_CONTAINER);
    }
    return Optional.empty();
  }

  private static PodMutation without(JsonNode pod, Need need, String why) {
    if (need.required()) {
      return new Deny(why);
    }
    Patch patch = new Patch(pod);
    patch.annotate(Names.AGENT_ANNOTATION, "skipped: " + why);
    return new Skip(patch.operations());
  }

  private static ObjectNode mount(String volume, String path) {
    return named(volume).put("mountPath", path).put("readOnly", true);
  }

  private static ObjectNode named(String name) {
    return NODES.objectNode().put("name", name);
  }
}
