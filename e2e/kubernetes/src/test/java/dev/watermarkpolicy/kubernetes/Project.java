package dev.watermarkpolicy.kubernetes;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** Where the project's files are, and how long tests wait. They run in e2e/kubernetes. */
final class Project {
  static final Path ROOT = Path.of("../..").toAbsolutePath().normalize();
  static final Path CHART = ROOT.resolve("charts/flink-watermark-operator");
  static final Path TARGET = ROOT.resolve("e2e/kubernetes/target");

  /** The API server may be emulated, on a busy machine. */
  static final Duration PATIENCE = Duration.ofMinutes(3);

  private Project() {}

  static ConditionFactory eventually(String what) {
    return Awaitility.await(what)
        .atMost(PATIENCE)
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(300))
        .pollInSameThread();
  }

  /** A new folder under target/scratch, which is left for whoever has to read the logs. */
  static Path scratch(String name) {
    try {
      return Files.createTempDirectory(
          Files.createDirectories(TARGET.resolve("scratch")), name + "-");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static String read(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Path write(Path file, String text) {
    try {
      return Files.writeString(file, text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
