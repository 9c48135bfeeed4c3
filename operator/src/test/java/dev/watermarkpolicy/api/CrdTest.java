package dev.watermarkpolicy.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLGenerator;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.watermarkpolicy.policy.PolicySchema;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CrdTest {
  private static final Path FILE = Path.of("../crds/watermarkpolicies.watermarkpolicy.dev.yaml");
  private static final YAMLMapper YAML =
      YAMLMapper.builder()
          .enable(YAMLGenerator.Feature.MINIMIZE_QUOTES)
          .disable(YAMLGenerator.Feature.SPLIT_LINES, YAMLGenerator.Feature.WRITE_DOC_START_MARKER)
          .build();
  private static final String UPDATE = "mvn test -Dcrd.update";

  @Test
  void theCommittedCrdIsWhatTheTypesGenerate() throws IOException {
    String generated =
        "# Generated from the Java types: " + UPDATE + "\n" + YAML.writeValueAsString(generated());
    if (Boolean.getBoolean("crd.update")) {
      Files.writeString(FILE, generated);
    }
    assertThat(FILE).as("run " + UPDATE).hasContent(generated);
  }

  @Test
  void everyFieldHasADescription() throws IOException {
    List<String> undescribed =
        generated().at("/spec/versions/0/schema").findParents("openAPIV3Schema").stream()
            .flatMap(schema -> fields("", schema.path("openAPIV3Schema")))
            .filter(field -> !field.getValue().has("description"))
            .map(Map.Entry::getKey)
            .toList();
    assertThat(undescribed).isEmpty();
  }

  @Test
  void aPolicyWithNoStatusYetIsNotTakenAsReady() throws IOException {
    assertThat(
            generated()
                .at("/spec/versions/0/schema/openAPIV3Schema/properties/status/default")
                .toString())
        .isEqualTo("{\"observedGeneration\":-1}");
  }

  static Stream<Map.Entry<String, JsonNode>> fields(String path, JsonNode schema) {
    return (schema.has("items") ? schema.path("items") : schema)
        .path("properties")
        .propertyStream()
        .flatMap(
            field -> {
              String name = path + "." + field.getKey();
              return Stream.concat(
                  Stream.of(Map.entry(name, field.getValue())), fields(name, field.getValue()));
            });
  }

  /** The generator sorts the columns by path; this puts them back in their declared order. */
  static JsonNode generated() throws IOException {
    try (InputStream in = PolicySchema.class.getResourceAsStream(PolicySchema.CRD_RESOURCE)) {
      JsonNode crd = YAML.readTree(in);
      List<String> order =
          Arrays.stream(WatermarkPolicy.class.getAnnotationsByType(AdditionalPrinterColumn.class))
              .map(AdditionalPrinterColumn::name)
              .toList();
      ArrayNode columns = (ArrayNode) crd.at("/spec/versions/0/additionalPrinterColumns");
      List<JsonNode> sorted =
          columns
              .valueStream()
              .sorted(Comparator.comparing(c -> order.indexOf(c.path("name").asText())))
              .toList();
      columns.removeAll().addAll(sorted);
      return crd;
    }
  }
}
