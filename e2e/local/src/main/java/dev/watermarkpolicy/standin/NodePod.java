package dev.watermarkpolicy.standin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import com.fasterxml.jackson.databind.JsonNode;
import dev.watermarkpolicy.kit.Project;
import dev.watermarkpolicy.kit.Unchecked;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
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
 * to date in them, and paths in variables are rewritten to lead there.
 */
final class NodePod implements AutoCloseable {
  private final ApiServer api;
  private final JsonNode spec;
  private final Path directory = Project.newDirectory("pod");
  private final ScheduledExecutorService sync = Executors.newSingleThreadScheduledExecutor();

  /** Mounts the volumes. */
  NodePod(ApiServer api, JsonNode pod) {
    this.api = api;
    this.spec = pod.path("spec");
    for (JsonNode volume : spec.path("volumes")) {
      Unchecked.run(() -> Files.createDirectory(directory.resolve(volume.path("name").asText())));
    }
    syncConfigMaps();
    var unused = sync.scheduleWithFixedDelay(this::syncConfigMaps, 1, 1, TimeUnit.SECONDS);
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

  private String onThisMachine(String word, JsonNode container) {
    Map<String, String> paths = new HashMap<>();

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
        JsonNode map = api.get(Kind.CONFIG_MAP, volume.at("/configMap/name").asText());
        map.path("data")
            .forEachEntry(
                (key, text) -> project(mount.resolve(key), text.asText().getBytes(UTF_8)));
        map.path("binaryData")
            .forEachEntry(
                (key, text) ->
                    project(mount.resolve(key), Base64.getDecoder().decode(text.asText())));
      }
    }
  }

  private void project(Path file, byte[] bytes) {
    Unchecked.run(
        () -> {
          if (!Files.exists(file) || !Arrays.equals(Files.readAllBytes(file), bytes)) {
            Files.move(Files.write(directory.resolve("next"), bytes), file, ATOMIC_MOVE);
          }
        });
  }
}
