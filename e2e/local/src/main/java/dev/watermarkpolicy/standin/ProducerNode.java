package dev.watermarkpolicy.standin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.watermarkpolicy.kit.Child;
import dev.watermarkpolicy.kit.Loopback;
import dev.watermarkpolicy.kit.Project;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Stands in for the Deployment controller and the node of one policy's heartbeat producer. */
public final class ProducerNode implements AutoCloseable {
  private static final String CONFIG = "watermarkpolicy.dev/heartbeat-config";

  private final ApiServer api;
  private final String name;
  private final Path directory = Project.newDirectory("producer");
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private JsonNode running = MissingNode.getInstance();
  private @Nullable Child process;

  public ProducerNode(ApiServer api, String policy) {
    this.api = api;
    this.name = policy + "-heartbeat";
    var unused = timer.scheduleWithFixedDelay(this::follow, 0, 500, TimeUnit.MILLISECONDS);
  }

  /** A missing node if there is none. */
  public JsonNode deployment() {
    return api.get(Kind.DEPLOYMENT, name);
  }

  @Override
  public synchronized void close() {
    timer.shutdownNow();
    stop();
  }

  private synchronized void follow() {
    JsonNode spec = deployment().path("spec");
    JsonNode wanted =
        spec.path("replicas").asInt() == 0 ? MissingNode.getInstance() : spec.path("template");
    if (!wanted.equals(running)) {
      stop();
      running = wanted;
      if (wanted instanceof ObjectNode template) {
        start(template.deepCopy());
      }
    }
  }

  /** All pods here share one address, so this one gets a port of its own. */
  private void start(ObjectNode pod) {
    int port = Loopback.freePort();
    String config = pod.at("/metadata/annotations").path(CONFIG).asText();
    Project.write(directory.resolve("config.json"), config);
    ObjectNode container = pod.withObject("/spec/containers/0");
    List<String> command = OperatorProcess.command();
    for (JsonNode argument : container.path("args")) {
      command.add(
          argument
              .asText()
              .replace("=8080", "=" + port)
              .replace("$(POD_IP)", Loopback.HOST)
              .replace("/etc/watermark-heartbeat", directory.toString()));
    }
    process = Child.start(command, Map.of(), directory.resolve("heartbeat.log"));
    process.await("the heartbeat producer to listen", () -> Loopback.accepts(port));
    container.withObject("/ports/0").put("containerPort", port);
    pod.put("apiVersion", "v1").put("kind", "Pod").withObject("/metadata").put("name", name);
    pod.putObject("status").put("podIP", Loopback.HOST);
    api.create(Kind.POD, pod);
  }

  private void stop() {
    if (process != null) {
      process.close();
      process = null;
      api.delete(Kind.POD, name);
    }
  }
}
