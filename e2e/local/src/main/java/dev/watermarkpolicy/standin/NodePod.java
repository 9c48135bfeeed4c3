package dev.watermarkpolicy.standin;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import com.fasterxml.jackson.databind.JsonNode;
import dev.watermarkpolicy.kit.Child;
import dev.watermarkpolicy.kit.Project;
import dev.watermarkpolicy.kit.Unchecked;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * What a node does for a pod, without containers: volumes are directories, ConfigMaps are kept up
 * to date in them, and paths in commands and variables are rewritten to lead there.
 */
final class NodePod implements AutoCloseable {
  private final ApiServer api;
  private final JsonNode spec;
  private final Path directory = Project.newDirectory("pod");
  private final ScheduledExecutorService sync = Executors.newSingleThreadScheduledExecutor();

  /** Mounts the volumes and runs the init containers. */
  NodePod(ApiServer api, JsonNode pod) {
    this.api = api;
    this.spec = pod.path("spec");
    for (JsonNode volume : spec.path("volumes")) {
      Unchecked.run(() -> Files.createDirectory(directory.resolve(volume.path("name").asText())));
    }
    syncConfigMaps();
    var unused = sync.scheduleWithFixedDelay(this::syncConfigMaps, 1, 1, TimeUnit.SECONDS);
    for (JsonNode container : spec.path("initContainers")) {
      Child.start(command(container), Map.of(), directory.resolve("init.log")).succeeds();
    }
  }

  /** The words of the first container's variable, as Flink's start script splits them. */
  List<String> words(String variable) {
    JsonNode container = spec.at("/containers/0");
    return container
        .path("env")
        .valueStream()
        .filter(entry -> entry.path("name").asText().equals(variable))
        .flatMap(entry -> Pattern.compile(" +").splitAsStream(entry.path("value").asText()))
        .map(word -> onThisMachine(word, container))
        .toList();
  }

  @Override
  public void close() {
    sync.shutdownNow();
  }

  private List<String> command(JsonNode container) {
    return container
        .path("command")
        .valueStream()
        .map(JsonNode::asText)
        .map(it -> it.equals("java") ? Child.javaBinary().toString() : onThisMachine(it, container))
        .toList();
  }

  private String onThisMachine(String word, JsonNode container) {
    Map<String, String> paths = new HashMap<>();
    paths.put("/app/watermark-operator.jar", Project.operatorJar().toString());
    paths.put("/app/watermark-agent.jar", Project.agentJar().toString());
    for (JsonNode mount : container.path("volumeMounts")) {
      Path volume = directory.resolve(mount.path("name").asText());
      paths.put(mount.path("mountPath").asText(), volume.toString());
    }
    return Pattern.compile(
            paths.keySet().stream().map(Pattern::quote).collect(Collectors.joining("|")))
        .matcher(word)
        .replaceAll(path -> Matcher.quoteReplacement(paths.getOrDefault(path.group(), "")));
  }

  private void syncConfigMaps() {
    for (JsonNode volume : spec.path("volumes")) {
      if (volume.has("configMap")) {
        Path mount = directory.resolve(volume.path("name").asText());
        api.get(Kind.CONFIG_MAP, volume.at("/configMap/name").asText())
            .path("data")
            .forEachEntry((key, text) -> project(mount.resolve(key), text.asText()));
      }
    }
  }

  private void project(Path file, String text) {
    Unchecked.run(
        () -> {
          if (!Files.exists(file) || !Files.readString(file).equals(text)) {
            Files.move(Files.writeString(directory.resolve("next"), text), file, ATOMIC_MOVE);
          }
        });
  }
}
