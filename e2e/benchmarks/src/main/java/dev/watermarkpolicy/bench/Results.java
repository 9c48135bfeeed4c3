package dev.watermarkpolicy.bench;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.watermarkpolicy.kit.Project;
import dev.watermarkpolicy.kit.Unchecked;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Raw results under {@code target/results}, so that a benchmark can be run in parts. */
final class Results {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Path DIRECTORY = Project.ROOT.resolve("e2e/benchmarks/target/results");

  private Results() {}

  static void save(String name, List<?> results) {
    Unchecked.run(() -> Files.createDirectories(DIRECTORY));
    Unchecked.run(() -> JSON.writeValue(DIRECTORY.resolve(name + ".json").toFile(), results));
  }

  static <T> void add(String name, Class<T> type, List<T> more) {
    save(name, Stream.concat(load(name, type).stream(), more.stream()).toList());
  }

  static <T> List<T> load(String name, Class<T> type) {
    Path file = DIRECTORY.resolve(name + ".json");
    return Files.exists(file)
        ? Unchecked.get(() -> JSON.readerForListOf(type).<List<T>>readValue(file.toFile()))
        : List.of();
  }
}
