package dev.watermarkpolicy.standin;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.watermarkpolicy.harness.Topic;
import dev.watermarkpolicy.kit.Project;
import java.nio.file.Path;

/** A file in {@code examples/}: a policy and the FlinkDeployment that it targets. */
public record Example(Path file) {
  public static Example named(String name) {
    return new Example(Project.ROOT.resolve("examples").resolve(name));
  }

  public ObjectNode policy() {
    return Manifests.read(file, "WatermarkPolicy").get(0);
  }

  public ObjectNode deployment() {
    return Manifests.read(file, "FlinkDeployment").get(0);
  }

  /** The deployment, pointed at a local topic. */
  public ObjectNode deployment(Topic topic) {
    ObjectNode deployment = deployment();
    deployment
        .withObject("/spec/job")
        .putArray("args")
        .add("--bootstrap-servers")
        .add(topic.bootstrapServers())
        .add("--topic")
        .add(topic.name());
    return deployment;
  }
}
