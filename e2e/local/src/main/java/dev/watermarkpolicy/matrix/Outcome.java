package dev.watermarkpolicy.matrix;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import dev.watermarkpolicy.harness.Api;
import dev.watermarkpolicy.harness.FlinkVersion;
import dev.watermarkpolicy.kit.Project;
import dev.watermarkpolicy.kit.Unchecked;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** How one test ended for one form of job on one version of Flink. */
public record Outcome(String feature, FlinkVersion version, Api api, boolean passed) {
  private static Path log(String table) {
    return Project.ROOT.resolve("e2e/local/target/outcomes-" + table + ".tsv");
  }

  public void record(String table) {
    String line = String.join("\t", feature, version.name(), api.name(), passed + "\n");
    Unchecked.run(() -> Files.writeString(log(table), line, CREATE, APPEND));
  }

  static List<Outcome> recorded(String table) {
    return Unchecked.get(() -> Files.readAllLines(log(table))).stream()
        .map(line -> line.split("\t", -1))
        .map(
            f ->
                new Outcome(
                    f[0],
                    FlinkVersion.valueOf(f[1]),
                    Api.valueOf(f[2]),
                    Boolean.parseBoolean(f[3])))
        .toList();
  }
}
