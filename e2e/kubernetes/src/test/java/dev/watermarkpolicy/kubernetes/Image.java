package dev.watermarkpolicy.kubernetes;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.watermarkpolicy.kit.Child;
import dev.watermarkpolicy.kit.Project;
import dev.watermarkpolicy.kit.Unchecked;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The image that Jib built on no base, unpacked. This machine's Java stands in for the base. */
record Image(Path root, List<String> entrypoint, String user) {
  private static final Path ARCHIVE = Project.ROOT.resolve("image/target/jib-image.tar");
  private static final ObjectMapper JSON = new ObjectMapper();
  private static Image built;

  static synchronized Image built() {
    if (built == null) {
      built = Unchecked.get(Image::unpack);
    }
    return built;
  }

  private static Image unpack() throws IOException {
    if (!Files.exists(ARCHIVE)) {
      throw new IllegalStateException(
          "Build the image first: mvn -Pkubernetes -pl image -am -DskipTests package");
    }
    Path archive = Project.newDirectory("image");
    untar(ARCHIVE, archive);
    JsonNode manifest = JSON.readTree(archive.resolve("manifest.json").toFile()).get(0);
    Path root = Files.createDirectory(archive.resolve("root"));
    for (JsonNode layer : manifest.get("Layers")) {
      untar(archive.resolve(layer.asText()), root);
    }
    JsonNode config =
        JSON.readTree(archive.resolve(manifest.get("Config").asText()).toFile()).get("config");
    return new Image(
        root,
        config.get("Entrypoint").valueStream().map(JsonNode::asText).toList(),
        config.path("User").asText());
  }

  private static void untar(Path archive, Path into) {
    Child.start("tar", List.of("tar", "-xpf", archive.toString(), "-C", into.toString()), Map.of())
        .succeeds();
  }
}
