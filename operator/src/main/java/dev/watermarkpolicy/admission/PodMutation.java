package dev.watermarkpolicy.admission;

import static dev.watermarkpolicy.admission.Patch.NODES;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.watermarkpolicy.api.Names;
import java.util.Optional;

/** What becomes of one TaskManager pod: a pure function of the pod and its job. */
sealed interface PodMutation {
  /** The patch is empty for a pod that has all of the agent already. */
  record Inject(ArrayNode patch) implements PodMutation {}

  /** The patch only records the reason, for the policy's status. */
  record Skip(ArrayNode patch) implements PodMutation {}

  /** The pod can't take the agent, and its job must not run without. */
  record Deny(String why) implements PodMutation {}

  /**
   * The pod is refused for now. The kubelet would mount an empty folder for a jar that comes after
   * it.
   */
  record Defer() implements PodMutation {}

  /**
   * Each piece is added only where it is missing, since the API server calls again after another
   * webhook has changed the pod.
   */
  static PodMutation of(JsonNode pod, Need need) {
    if (need.jar() == AgentJar.Presence.COMING) {
      return new Defer();
    }
    JsonNode containers = pod.path("spec").path("containers");
    int index = Patch.indexOf(containers, AgentPaths.MAIN_CONTAINER);
    if (index < 0) {
      return without(pod, need, "the pod has no container named " + AgentPaths.MAIN_CONTAINER);
    }
    JsonNode main = containers.get(index);
    String path = "/spec/containers/" + index;
    Patch patch = new Patch(pod);
    Optional<String> obstacle =
        clash(pod, main, need).or(() -> JvmArgs.append(main, path, need, patch));
    if (obstacle.isPresent()) {
      return without(pod, need, obstacle.get());
    }

    patch.ensure("/spec/volumes", volume(AgentPaths.AGENT_VOLUME, need.jarConfigMap(), need));
    patch.ensure("/spec/volumes", volume(AgentPaths.SETTINGS_VOLUME, need.configMapName(), need));
    String mounts = path + "/volumeMounts";
    patch.ensure(mounts, mount(AgentPaths.AGENT_VOLUME, AgentPaths.AGENT_DIRECTORY));
    patch.ensure(mounts, mount(AgentPaths.SETTINGS_VOLUME, AgentPaths.SETTINGS_DIRECTORY));
    patch.annotate(Names.AGENT_ANNOTATION, "injected");
    return new Inject(patch.operations());
  }

  /** Something of the pod's own under one of our names or paths. */
  private static Optional<String> clash(JsonNode pod, JsonNode main, Need need) {
    for (JsonNode volume : pod.path("spec").path("volumes")) {
      String name = volume.path("name").asText();
      String source = volume.at("/configMap/name").asText();
      // Another replica may have given it its own version, during an upgrade.
      if ((name.equals(AgentPaths.AGENT_VOLUME) && !source.startsWith(AgentJar.PREFIX))
          || (name.equals(AgentPaths.SETTINGS_VOLUME) && !source.equals(need.configMapName()))) {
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
    return need.jar() == AgentJar.Presence.ALTERED
        ? Optional.of(
            "the ConfigMap %s does not hold the agent's jar, and could not be replaced"
                .formatted(need.jarConfigMap()))
        : Optional.empty();
  }

  /**
   * A pod waits for a missing ConfigMap only if its job must not run without. Settings that come
   * later are read then.
   */
  private static ObjectNode volume(String name, String configMap, Need need) {
    ObjectNode volume = named(name);
    volume.putObject("configMap").put("name", configMap).put("optional", !need.required());
    return volume;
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
