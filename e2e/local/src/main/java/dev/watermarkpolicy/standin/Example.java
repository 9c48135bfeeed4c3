package dev.watermarkpolicy.standin;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.watermarkpolicy.harness.Scenario;
import dev.watermarkpolicy.harness.Submission;
import dev.watermarkpolicy.harness.Topic;
import dev.watermarkpolicy.kit.Project;
import java.nio.file.Path;

/** A file in {@code examples/}: a policy and the FlinkDeployment that it targets. */
public record Example(Path file) {
  public static Example named(String name) {
    return new Example(Project.ROOT.resolve("examples").resolve(name));
  }

  /** A FlinkDeployment like the example's, for a scenario's job. */
  public static ObjectNode running(String name, String flinkVersion, Scenario scenario) {
    Submission submission =
        scenario.submission(Project.newDirectory(name).resolve("windows.txt"), "");
    ObjectNode deployment = deploymentNamed(name);
    deployment.withObject("/spec").put("flinkVersion", flinkVersion);
    ObjectNode job = deployment.withObject("/spec/job");
    job.put("jarURI", submission.jar().toUri().toString())
        .put("entryClass", submission.mainClass());
    submission.arguments().forEach(job.putArray("args")::add);
    return deployment;
  }

  static ObjectNode deploymentNamed(String name) {
    ObjectNode deployment = named("datastream.yaml").deployment();
    deployment.withObject("/metadata").put("name", name);
    return deployment;
  }

  /** With no trial, so that its bound applies at once. */
  public ObjectNode policy() {
    ObjectNode policy = Manifests.read(file, "WatermarkPolicy").get(0);
    policy.withObject("/spec").put("trial", "0s");
    return policy;
  }

  public ObjectNode deployment() {
    return Manifests.read(file, "FlinkDeployment").get(0);
  }

  /** The deployment, pointed at a local topic. */
  public ObjectNode deployment(Topic topic) {
    return deployment(topic.bootstrapServers(), topic.name());
  }

  public ObjectNode deployment(String brokers, String topic) {
    ObjectNode deployment = deployment();
    ArrayNode arguments = deployment.withObject("/spec/job").putArray("args");
    arguments.add("--bootstrap-servers").add(brokers).add("--topic").add(topic);
    return deployment;
  }
}
