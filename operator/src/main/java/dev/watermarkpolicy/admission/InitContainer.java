package dev.watermarkpolicy.admission;

import static dev.watermarkpolicy.admission.Patch.NODES;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;

/** The container that copies the agent into the pod, modelled on the one that will load it. */
final class InitContainer {
  private static final JsonNode COMMAND =
      NODES
          .arrayNode()
          .add("java")
          .add("-Xmx16m")
          .add("-XX:+UseSerialGC")
          .add("-XX:-UsePerfData")
          .add("-cp")
          .add(AgentPaths.IMAGE_OPERATOR_JAR)
          .add(CopyAgent.class.getName())
          .add(AgentPaths.IMAGE_AGENT_JAR)
          .add(AgentPaths.AGENT_JAR);

  private static final List<String> IDENTITY =
      List.of(
          "runAsUser",
          "runAsGroup",
          "runAsNonRoot",
          "seccompProfile",
          "seLinuxOptions",
          "appArmorProfile");
  private static final List<String> RESOURCES = List.of("cpu", "memory", "ephemeral-storage");

  private InitContainer() {}

  static ObjectNode beside(JsonNode main, AgentImage image) {
    ObjectNode init =
        NODES
            .objectNode()
            .put("name", AgentPaths.INIT_CONTAINER)
            .put("image", image.reference())
            .put("imagePullPolicy", image.pullPolicy().name());
    init.set("command", COMMAND);
    init.putArray("volumeMounts")
        .addObject()
        .put("name", AgentPaths.AGENT_VOLUME)
        .put("mountPath", AgentPaths.AGENT_DIRECTORY);

    // Who it runs as is inherited, and privileges are not: it passes wherever the job does.
    ObjectNode security = pick(main.path("securityContext"), IDENTITY);
    security.put("allowPrivilegeEscalation", false).put("readOnlyRootFilesystem", true);
    security.putObject("capabilities").putArray("drop").add("ALL");
    init.set("securityContext", security);

    // A pod is charged the larger of an init container and the sum of the others. The main
    // container's own figures therefore cost nothing, keep the pod's QoS class, and satisfy any
    // quota or LimitRange that the pod did.
    ObjectNode resources = init.putObject("resources");
    resources.set("requests", pick(main.path("resources").path("requests"), RESOURCES));
    resources.set("limits", pick(main.path("resources").path("limits"), RESOURCES));
    return init;
  }

  private static ObjectNode pick(JsonNode from, List<String> fields) {
    ObjectNode picked = NODES.objectNode();
    for (String field : fields) {
      if (from.hasNonNull(field)) {
        picked.set(field, from.get(field));
      }
    }
    return picked;
  }
}
