package dev.watermarkpolicy.shapes;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.watermarkpolicy.harness.FlinkCluster;
import dev.watermarkpolicy.harness.FlinkJob;
import dev.watermarkpolicy.harness.SharedServers;
import dev.watermarkpolicy.harness.Submission;
import dev.watermarkpolicy.harness.Topic;
import dev.watermarkpolicy.kit.Project;
import dev.watermarkpolicy.kit.Unchecked;
import dev.watermarkpolicy.standin.Example;
import dev.watermarkpolicy.standin.Invocation;
import dev.watermarkpolicy.standin.Manifests;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * A running job of some shape, with two topics of two partitions. Its sources have their topics'
 * names.
 */
public final class ShapeRun implements AutoCloseable {
  public final Topic left;

  public final Topic right;

  public final FlinkJob job;

  /** Where a job of files looks for them. */
  public final Path folder = Project.newDirectory("files");

  private final Shape shape;
  private final FlinkCluster flink;
  private final Path results = Project.write(Project.newDirectory("shape").resolve("results"), "");

  /** Options are {@code key=value}, for the job or, with a dot in the key, for Flink. */
  public ShapeRun(FlinkCluster flink, Shape shape, String... options) {
    this.flink = flink;
    this.shape = shape;
    left = SharedServers.kafka().topic("left", 2);
    right = SharedServers.kafka().topic("right", 2);
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "shape=" + shape,
                "left=" + left.name(),
                "right=" + right.name(),
                "brokers=" + left.bootstrapServers(),
                "results=" + results,
                "folder=" + folder));
    Map<String, String> config = new HashMap<>();
    for (String option : options) {
      String[] parts = option.split("=", 2);
      if (parts[0].contains(".")) {
        config.put(parts[0], parts[1]);
      } else {
        arguments.add(option);
      }
    }
    job =
        flink.submit(
            new Submission(
                Project.scenariosJar(),
                "dev.watermarkpolicy.scenario.ShapeJob",
                arguments,
                config,
                shape.name().startsWith("SQL"),
                ""));
  }

  /** Runs {@code explain} on this job, with a latency budget of so many seconds. */
  public Explained explain(int budget) {
    return Explained.of(job, budget);
  }

  /** Gives the job the keys that {@code render} makes of a policy, as the operator would. */
  public void apply(JsonNode policy) {
    ObjectNode deployment = Example.named("datastream.yaml").deployment();
    deployment.withObject("/metadata").put("name", policy.at("/spec/targetRefs/0/name").asText());
    Path input =
        Project.write(
            Project.newDirectory("cure").resolve("input.json"), policy + "\n" + deployment);
    Map<String, String> keys = new TreeMap<>();
    Manifests.parse(Invocation.of(List.of("render", input.toString())).succeeds())
        .at("/spec/flinkConfiguration")
        .forEachEntry(
            (key, value) ->
                keys.put(key.replaceFirst(".*watermark-policy\\.", "/"), value.asText()));
    // The cluster's one file serves many jobs, so the policy's top level goes to this job's
    // sources.
    for (Topic source : List.of(left, right)) {
      boolean named = source.name().equals(keys.get("/sources.0.name"));
      set(
          source,
          keys.entrySet().stream()
              .filter(key -> key.getKey().startsWith("/") && !key.getKey().endsWith(".name"))
              .filter(key -> named || !key.getKey().startsWith("/sources."))
              .sorted(Comparator.comparing(key -> key.getKey().startsWith("/sources.")))
              .map(
                  key ->
                      key.getKey().replaceFirst("^/(sources\\.0\\.)?", "") + "=" + key.getValue())
              .toArray(String[]::new));
    }
  }

  /** Replaces one source's settings with lines such as {@code idle-timeout=2s}. */
  public void set(Topic source, String... lines) {
    flink.settings().set(source.name(), lines);
  }

  /**
   * Gives a job of files one more, with a line for each of these times. No two may begin with the
   * same.
   */
  public void writeFile(long... times) {
    LongStream.of(times).forEach(left::expect);
    Path hidden =
        Project.write(
            folder.resolve("." + times[0]),
            LongStream.of(times).mapToObj(time -> time + "\n").collect(Collectors.joining()));
    Unchecked.run(() -> Files.move(hidden, folder.resolve("" + times[0])));
  }

  /** Waits until any of the job's sources reports this. */
  public void awaitReport(String what, Predicate<JsonNode> wanted) {
    job.await(() -> what, () -> job.reports().stream().anyMatch(wanted));
  }

  /** The results up to this event time, in order. */
  public List<Result> results(long until) {
    String text = Project.read(results);
    return upTo(
        until,
        text.substring(0, text.lastIndexOf('\n') + 1)
            .lines()
            .map(line -> line.split(" ", -1))
            .map(words -> new Result(Long.parseLong(words[0]), Long.parseLong(words[1]))));
  }

  /** What those must be, for all that was sent so far. */
  public List<Result> expected(long until) {
    return upTo(until, shape.results(left.sent(), right.sent()));
  }

  @Override
  public void close() {
    left.close();
    right.close();
    job.cancel();
    flink.settings().remove(left.name());
    flink.settings().remove(right.name());
  }

  private static List<Result> upTo(long until, Stream<Result> results) {
    return results
        .filter(result -> result.time() <= until)
        .sorted(Comparator.comparing(Result::time).thenComparing(Result::value))
        .toList();
  }
}
