package dev.watermarkpolicy.harness;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A job to run. An empty {@code savepoint} starts it with no state. */
public record Submission(
    Path jar,
    String mainClass,
    List<String> arguments,
    Map<String, String> flinkConfig,
    boolean sql,
    String savepoint) {}
