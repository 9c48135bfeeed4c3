package dev.watermarkpolicy.admission;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;

/**
 * The init container's program. It is not {@code cp}, so that the image may be built on a base with
 * nothing but Java, and not a subcommand, so that no TaskManager waits for a command line to load.
 */
public final class CopyAgent {
  private CopyAgent() {}

  public static void main(String[] args) throws IOException {
    Path target = Path.of(args[1]);
    Files.copy(Path.of(args[0]), target, StandardCopyOption.REPLACE_EXISTING);
    // Flink may run as another user than this container.
    Files.setPosixFilePermissions(target, PosixFilePermissions.fromString("r--r--r--"));
  }
}
