package dev.watermarkpolicy.harness;

import dev.watermarkpolicy.kit.Project;
import dev.watermarkpolicy.kit.Unchecked;
import java.io.File;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** Class paths of Kafka, Flink and its connectors, resolved by Maven on first use. */
public final class Runtimes {
  private static final Path POM = Project.ROOT.resolve("e2e/runtimes/pom.xml");
  private static final Path CACHE = Project.ROOT.resolve("e2e/local/target/runtimes");

  private Runtimes() {}

  /** The jars of one profile of {@code e2e/runtimes/pom.xml}. */
  public static synchronized List<Path> jars(String profile, String version) {
    Path list = CACHE.resolve(profile + "-" + version + ".classpath");
    return Unchecked.get(
        () -> {
          if (!Files.exists(list)
              || Files.getLastModifiedTime(list).compareTo(Files.getLastModifiedTime(POM)) < 0) {
            Files.deleteIfExists(list);
            resolve(profile, version, list);
          }
          return Pattern.compile(File.pathSeparator)
              .splitAsStream(Files.readString(list))
              .map(Path::of)
              .toList();
        });
  }

  private static void resolve(String profile, String version, Path list) throws Exception {
    Process maven =
        new ProcessBuilder(
                "mvn",
                "-B",
                "-q",
                "-f",
                POM.toString(),
                "-P" + profile,
                "-Druntime.version=" + version,
                "-Dmdep.outputFile=" + list)
            .redirectErrorStream(true)
            .start();
    String output = new String(maven.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    if (maven.waitFor() != 0) {
      throw new IllegalStateException(
          "Maven could not resolve " + profile + " " + version + ":\n" + output);
    }
  }
}
