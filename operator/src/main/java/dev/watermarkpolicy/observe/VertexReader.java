package dev.watermarkpolicy.observe;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.watermarkpolicy.job.JobView;
import dev.watermarkpolicy.job.SourceReport;
import dev.watermarkpolicy.report.Text;
import java.net.URI;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** Collects the agent's reports from every subtask of one job's vertices. */
final class VertexReader {
  /** Flink answers 404 to a request line of more than 4,096 characters. */
  private static final int MAX_QUERY = 3000;

  private final FlinkRest rest;
  private final URI base;
  private final String job;
  private final Map<String, List<String>> inputs = new HashMap<>();

  VertexReader(FlinkRest rest, URI base, String job, JsonNode plan) {
    this.rest = rest;
    this.base = base;
    this.job = job;
    for (JsonNode node : plan.path("nodes")) {
      inputs.put(
          node.path("id").asText(),
          node.path("inputs").valueStream().map(input -> input.path("id").asText()).toList());
    }
  }

  CompletableFuture<JobView.Vertex> read(JsonNode vertex) {
    String path = "/jobs/" + job + "/vertices/" + JobReader.id(vertex.path("id"));
    return running(path, vertex)
        .thenCompose(
            subtasks ->
                subtasks.isEmpty()
                    ? CompletableFuture.completedFuture(view(vertex, false, 0, List.of()))
                    // One subtask's names stand for all; the vertex's own list repeats them for
                    // each.
                    : rest.get(base, path + "/subtasks/" + subtasks.get(0) + "/metrics")
                        .thenCompose(names -> reports(path, vertex, subtasks, names)));
  }

  /** The subtasks that have not finished, or none while any of them has yet to run. */
  private CompletableFuture<List<Integer>> running(String path, JsonNode vertex) {
    int running = vertex.at("/tasks/RUNNING").asInt();
    int finished = vertex.at("/tasks/FINISHED").asInt();
    if (running + finished < vertex.path("parallelism").asInt() || running > Short.MAX_VALUE + 1) {
      return CompletableFuture.completedFuture(List.of());
    }
    if (finished == 0) {
      return CompletableFuture.completedFuture(IntStream.range(0, running).boxed().toList());
    }
    return rest.get(base, path)
        .thenApply(
            details ->
                details
                    .path("subtasks")
                    .valueStream()
                    .filter(subtask -> subtask.path("status").asText().equals("RUNNING"))
                    .map(subtask -> subtask.path("subtask").asInt())
                    .toList());
  }

  private CompletableFuture<JobView.Vertex> reports(
      String path, JsonNode vertex, List<Integer> subtasks, JsonNode names) {
    List<String> gauges =
        names
            .valueStream()
            .map(metric -> metric.path("id").asText())
            .filter(name -> name.endsWith(SourceReport.GAUGE))
            .sorted()
            .flatMap(
                name ->
                    subtasks.stream()
                        .map(subtask -> URLEncoder.encode(subtask + "." + name, UTF_8)))
            .toList();
    return Steps.each(batches(gauges), batch -> rest.get(base, path + "/metrics?get=" + batch))
        .thenApply(
            replies ->
                view(
                    vertex,
                    !names.isEmpty(),
                    gauges.size(),
                    replies.stream()
                        .flatMap(JsonNode::valueStream)
                        .flatMap(
                            metric -> SourceReport.read(metric.path("value").asText()).stream())
                        .toList()));
  }

  private JobView.Vertex view(
      JsonNode vertex, boolean measured, int expected, List<SourceReport> reports) {
    String id = vertex.path("id").asText();
    return new JobView.Vertex(
        id,
        Text.clip(vertex.path("name").asText(), 256),
        inputs.getOrDefault(id, List.of()),
        measured,
        expected > 0 && reports.size() == expected,
        reports.stream().distinct().map(report -> report.among(reports)).distinct().toList());
  }

  private static List<String> batches(List<String> names) {
    List<String> batches = new ArrayList<>();
    for (String name : names) {
      int last = batches.size() - 1;
      if (last >= 0 && batches.get(last).length() + name.length() < MAX_QUERY) {
        batches.set(last, batches.get(last) + "," + name);
      } else {
        batches.add(name);
      }
    }
    return batches;
  }
}
