package dev.watermarkpolicy.standin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.watermarkpolicy.kit.Unchecked;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;

/** Kubernetes resources as JSON trees. */
public final class Manifests {
  public static final ObjectMapper JSON = new ObjectMapper();

  private Manifests() {}

  public static ObjectNode parse(String yaml) {
    return JSON.valueToTree(yaml().load(yaml));
  }

  /** The file's resources of one kind, those inside a list included. */
  public static List<ObjectNode> read(Path file, String kind) {
    List<ObjectNode> found = new ArrayList<>();
    for (JsonNode document : Unchecked.get(() -> documents(file))) {
      for (JsonNode resource : document.has("items") ? document.get("items") : List.of(document)) {
        if (resource instanceof ObjectNode object && resource.path("kind").asText().equals(kind)) {
          found.add(object);
        }
      }
    }
    return found;
  }

  public static String name(JsonNode resource) {
    return resource.at("/metadata/name").asText();
  }

  private static List<JsonNode> documents(Path file) throws Exception {
    try (InputStream in = Files.newInputStream(file)) {
      if (file.toString().endsWith(".json")) {
        return JSON.readerFor(JsonNode.class).<JsonNode>readValues(in).readAll();
      }
      List<JsonNode> documents = new ArrayList<>();
      yaml().loadAll(in).forEach(document -> documents.add(JSON.valueToTree(document)));
      return documents;
    }
  }

  private static Yaml yaml() {
    return new Yaml(new SafeConstructor(new LoaderOptions()));
  }
}
