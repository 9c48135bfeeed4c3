package dev.watermarkpolicy.kubernetes;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** A child process with its output in a file. It does not outlive the tests. */
final class Child implements AutoCloseable {
  private final List<String> command;
  private final Path log;
  private final Process process;

  Child(String name, List<String> command, Map<String, String> environment) {
    this.command = command;
    this.log = Project.scratch(name).resolve("output.log");
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
    builder.environment().keySet().removeIf(variable -> variable.startsWith("KUBE"));
    builder.environment().putAll(environment);
    try {
      process = builder.start();
      process.getOutputStream().close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static {
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () ->
                    ProcessHandle.current()
                        .children()
                        .filter(child -> child.info().command().orElse("").endsWith("/java"))
                        .forEach(ProcessHandle::destroyForcibly)));
  }

  /** Waits for the end. */
  int exitCode() {
    try {
      if (!process.waitFor(10, TimeUnit.MINUTES)) {
        process.destroyForcibly();
        throw new AssertionError("Did not end: " + this);
      }
      return process.exitValue();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }

  /** Waits for the end, which must be a success, and returns all that it printed. */
  String succeeds() {
    if (exitCode() != 0) {
      throw new AssertionError("Failed: " + this);
    }
    return output();
  }

  /** Waits for the end, which must be a failure, and returns all that it printed. */
  String fails() {
    if (exitCode() == 0) {
      throw new AssertionError("Should have failed: " + this);
    }
    return output();
  }

  /** Standard output and error so far. */
  String output() {
    return Project.read(log);
  }

  boolean isAlive() {
    return process.isAlive();
  }

  long pid() {
    return process.pid();
  }

  void signal(String name) {
    new Child("kill", List.of("bash", "-c", "kill -" + name + " " + pid()), Map.of()).succeeds();
  }

  /** SIGTERM, as from the kubelet, and waits for the end. */
  void terminate() {
    process.destroy();
    exitCode();
  }

  /** SIGKILL. */
  @Override
  public void close() {
    process.destroyForcibly();
    exitCode();
  }

  @Override
  public String toString() {
    return String.join(" ", command) + "\n" + output();
  }
}
