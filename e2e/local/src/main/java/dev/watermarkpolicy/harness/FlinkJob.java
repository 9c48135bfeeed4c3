package dev.watermarkpolicy.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.watermarkpolicy.kit.Http;
import dev.watermarkpolicy.kit.Project;
import dev.watermarkpolicy.kit.Unchecked;
import dev.watermarkpolicy.kit.Wait;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** A submitted job, seen through the REST API. */
public record FlinkJob(FlinkRest rest, String id) {
  private static final Set<String> ENDED = Set.of("FINISHED", "CANCELED", "FAILED");

  private static final int METRICS_PER_REQUEST = 8;

  /** The JobManager refreshes its view of a job only this often, so polling faster is wasted. */
  private static final Duration POLL_INTERVAL = Duration.ofMillis(500);

  public JsonNode details() {
    return rest.get("/jobs/" + id);
  }

  public String state() {
    return rest.get("/jobs/" + id + "/status").path("status").asText();
  }

  /** Values by metric id, such as {@code 0.Source__orders.numRecordsIn}. About a second old. */
  public Map<String, String> metrics(Predicate<String> wanted) {
    Map<String, String> values = new TreeMap<>();
    for (JsonNode vertex : details().path("vertices")) {
      String path = vertexPath(vertex) + "/metrics";
      List<String> names = rest.get(path).findValuesAsText("id").stream().filter(wanted).toList();
      for (String query : queries(names)) {
        rest.get(path + "?get=" + URLEncoder.encode(query, UTF_8))
            .forEach(
                metric -> values.put(metric.path("id").asText(), metric.path("value").asText()));
      }
    }
    return values;
  }

  /** Asks for a few metrics at a time, since Flink limits the length of a request's first line. */
  private static List<String> queries(List<String> names) {
    List<String> queries = new ArrayList<>();
    for (int from = 0; from < names.size(); from += METRICS_PER_REQUEST) {
      int to = Math.min(names.size(), from + METRICS_PER_REQUEST);
      queries.add(String.join(",", names.subList(from, to)));
    }
    return queries;
  }

  /** The agent's report from each subtask of each source and assigner. */
  public List<JsonNode> reports() {
    return gauges(".watermarkPolicy.report");
  }

  /** Each value of the metrics whose ids end so, read as JSON. */
  public List<JsonNode> gauges(String suffix) {
    return metricValues(suffix).stream()
        .map(json -> Unchecked.get(() -> Http.JSON.readTree(json)))
        .toList();
  }

  public Collection<String> metricValues(String suffix) {
    return metrics(id -> id.endsWith(suffix)).values();
  }

  /** The watermark at the last vertex; {@code Long.MIN_VALUE} until there is one. */
  public long watermark() {
    return rest.get(vertexPath(lastVertex()) + "/watermarks").findValuesAsText("value").stream()
        .mapToLong(Long::parseLong)
        .min()
        .orElse(Long.MIN_VALUE);
  }

  /** The id of the TaskManager of each subtask of the first vertex. */
  public List<String> taskManagersOfSource() {
    return taskManagers(details().path("vertices").path(0));
  }

  /** The id of the TaskManager of each subtask of the first vertex whose name contains this. */
  public List<String> taskManagersOf(String name) {
    return taskManagers(
        details()
            .path("vertices")
            .valueStream()
            .filter(vertex -> vertex.path("name").asText().contains(name))
            .findFirst()
            .orElseThrow(() -> new IllegalArgumentException("No vertex is named " + name)));
  }

  public String taskManagerOfWindow() {
    return taskManagers(lastVertex()).get(0);
  }

  private List<String> taskManagers(JsonNode vertex) {
    return rest.get(vertexPath(vertex)).path("subtasks").findValuesAsText("taskmanager-id");
  }

  /** Records that have reached the last vertex since the job was submitted, late ones included. */
  public long recordsRead() {
    return lastVertex().path("metrics").path("read-records").asLong();
  }

  /** Waits for the condition, and fails at once with the job's exception if the job fails. */
  public void await(Supplier<String> what, BooleanSupplier condition) {
    Wait.until(
        what,
        Wait.PATIENCE,
        POLL_INTERVAL,
        () -> {
          if (condition.getAsBoolean()) {
            return true;
          }
          if (state().equals("FAILED")) {
            JsonNode trace = rest.get("/jobs/" + id + "/exceptions").findPath("stacktrace");
            throw new IllegalStateException("The job failed: " + trace.asText());
          }
          return false;
        });
  }

  public void await(String what, BooleanSupplier condition) {
    await(() -> what, condition);
  }

  /** Waits until a checkpoint that begins after this call is complete. */
  public void awaitCheckpoint() {
    long now = System.currentTimeMillis();
    await("a checkpoint", () -> lastCheckpoint().path("trigger_timestamp").asLong() > now);
  }

  /** Waits until this many more checkpoints are complete. */
  public void awaitCheckpoints(int count) {
    long last = completedCheckpoints() + count;
    await(
        () -> last + " checkpoints, of which " + completedCheckpoints() + " are complete",
        () -> completedCheckpoints() >= last);
  }

  private long completedCheckpoints() {
    return checkpoints().at("/counts/completed").asLong();
  }

  /** The size of the in-flight data in the last checkpoint. It is 0 for an aligned checkpoint. */
  public long bytesInFlightAtCheckpoint() {
    return lastCheckpoint().path("persisted_data").asLong();
  }

  public boolean lastCheckpointIsUnaligned() {
    return lastCheckpoint().path("checkpoint_type").asText().equals("UNALIGNED_CHECKPOINT");
  }

  private JsonNode lastCheckpoint() {
    return checkpoints().at("/latest/completed");
  }

  private JsonNode checkpoints() {
    return rest.get("/jobs/" + id + "/checkpoints");
  }

  /** Stops the job without draining it, and returns the savepoint's path. */
  public String stopWithSavepoint() {
    return end("/stop", target -> Map.of("targetDirectory", target));
  }

  /** For the legacy consumer, whose offsets a stop leaves out of the savepoint. */
  public String cancelWithSavepoint() {
    return end("/savepoints", target -> Map.of("target-directory", target, "cancel-job", true));
  }

  private String end(String action, Function<String, Object> request) {
    JsonNode trigger =
        rest.send(
            "POST",
            "/jobs/" + id + action,
            request.apply(Project.newDirectory("savepoint").toUri().toString()));
    String path = "/jobs/" + id + "/savepoints/" + trigger.path("request-id").asText();
    await("a savepoint", () -> rest.get(path).at("/status/id").asText().equals("COMPLETED"));
    JsonNode operation = rest.get(path).path("operation");
    if (!operation.has("location")) {
      throw new IllegalStateException("No savepoint: " + operation);
    }
    await("the job to stop", () -> ENDED.contains(state()));
    return operation.path("location").asText();
  }

  public void cancel() {
    if (!ENDED.contains(state())) {
      rest.send("PATCH", "/jobs/" + id, Map.of());
    }
  }

  public FlinkJob awaitRunning() {
    await(
        () -> "all tasks to run: " + details(),
        () -> {
          List<String> states = details().path("vertices").findValuesAsText("status");
          return !states.isEmpty() && Set.of("RUNNING", "FINISHED").containsAll(states);
        });
    return this;
  }

  private JsonNode lastVertex() {
    JsonNode vertices = details().path("vertices");
    return vertices.path(vertices.size() - 1);
  }

  private String vertexPath(JsonNode vertex) {
    return "/jobs/" + id + "/vertices/" + vertex.path("id").asText();
  }
}
