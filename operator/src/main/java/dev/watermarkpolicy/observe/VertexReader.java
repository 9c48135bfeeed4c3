package dev.watermarkpolicy.observe;

import com.fasterxml.jackson.databind.JsonNode;
import dev.watermarkpolicy.job.JobView;
import dev.watermarkpolicy.job.SourceReport;
import dev.watermarkpolicy.report.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** Collects the agent's reports and Flink's metrics from every subtask of one job's vertices. */
final class VertexReader {

  /** A wider vertex's own list of names would near the limit on a reply's size. */
  private static final int WIDEST_LISTED = 128;

  private final Rest rest;
  private final Listings listings;
  private final String job;
  private final long now;
  private final JobPlan plan;

  /** A vertex, and the metrics of each of its running subtasks. */
  record Read(JobView.Vertex view, List<Metrics> subtasks) {}

  VertexReader(Rest rest, Listings listings, String job, JsonNode details) {
    this.now = details.path("now").asLong();
    this.rest = rest;
    this.listings = listings;
    this.job = job;
    this.plan = new JobPlan(details);
  }

  CompletableFuture<Read> read(JsonNode vertex) {
    String path = "/jobs/" + job + "/vertices/" + JobReader.id(vertex.path("id"));
    return running(path, vertex)
        .thenCompose(
            subtasks ->
                subtasks.isEmpty()
                    ? CompletableFuture.completedFuture(result(vertex, false, 0, List.of()))
                    : listing(path, vertex, subtasks)
                        .thenCompose(listing -> values(path, vertex, subtasks, listing)));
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
    return rest.get(path)
        .thenApply(
            details ->
                details
                    .path("subtasks")
                    .valueStream()
                    .filter(subtask -> subtask.path("status").asText().equals("RUNNING"))
                    .map(subtask -> subtask.path("subtask").asInt())
                    .toList());
  }

  private CompletableFuture<Listing> listing(String path, JsonNode vertex, List<Integer> subtasks) {
    Object incarnation = List.of(vertex.path("start-time").asLong(), subtasks);
    Listing last = listings.get(path);
    if (last != null && last.serves(incarnation)) {
      return CompletableFuture.completedFuture(listings.keep(path, last));
    }
    // One subtask's names stand for all, but for those of partitions.
    return rest.ids(path + "/subtasks/" + subtasks.get(0) + "/metrics", name -> true)
        .thenCompose(
            names ->
                partitions(
                        path,
                        vertex,
                        subtasks,
                        last != null && last.agentIsGone()
                            ? MetricNames.withoutAgents(names)
                            : names)
                    .thenApply(
                        ofPartitions -> {
                          List<String> ids = new ArrayList<>(ofPartitions);
                          if (!inputsOf(vertex).isEmpty()) {
                            MetricNames.ofOneSubtask(names)
                                .forEach(name -> ids.add(subtasks.get(0) + "." + name));
                          }
                          return listings.keep(
                              path,
                              new Listing(
                                  incarnation,
                                  !names.isEmpty(),
                                  subtasks,
                                  MetricNames.ofEachSubtask(names, !inputsOf(vertex).isEmpty()),
                                  ids,
                                  last));
                        }));
  }

  private CompletableFuture<List<String>> partitions(
      String path, JsonNode vertex, List<Integer> subtasks, List<String> names) {
    boolean hasSplits = inputsOf(vertex).isEmpty() && MetricNames.needsListOfPartitions(names);
    // A file source's list grows without end; the rest of the poll can do without it.
    return hasSplits && subtasks.size() <= WIDEST_LISTED
        ? rest.ids(path + "/metrics", MetricNames::isOfPartition)
            .thenApply(MetricNames::ofPartitions)
            .exceptionally(tooLong -> List.of())
        : CompletableFuture.completedFuture(List.of());
  }

  private CompletableFuture<Read> values(
      String path, JsonNode vertex, List<Integer> subtasks, Listing listing) {
    Map<String, Metrics> all = Metrics.byIndex(subtasks);
    return Steps.each(
            listing.queries(),
            query ->
                rest.get(path + "/metrics?get=" + query)
                    .thenApply(reply -> Metrics.add(all, reply)))
        .thenCompose(done -> ofThisAttempt(path, vertex, List.copyOf(all.values())))
        .whenComplete(
            (metrics, failure) ->
                listing.noteAgent(metrics != null && !metrics.equals(List.copyOf(all.values()))))
        .thenApply(metrics -> result(vertex, listing.measured, listing.reports, metrics));
  }

  /**
   * After a restart the JobManager goes on serving the gauges that only the earlier attempt had.
   * When each subtask began is asked only if some gauge is old enough to be one of those.
   */
  private CompletableFuture<List<Metrics>> ofThisAttempt(
      String path, JsonNode vertex, List<Metrics> all) {
    long suspect = Math.max(vertex.path("start-time").asLong(), now - Sampler.STALE);
    if (all.stream().noneMatch(metrics -> metrics.hasAgentGaugesBefore(suspect))) {
      return CompletableFuture.completedFuture(all);
    }
    return rest.get(path)
        .thenApply(
            details -> {
              Map<Integer, Long> starts = new HashMap<>();
              details
                  .path("subtasks")
                  .forEach(
                      subtask ->
                          starts.put(
                              subtask.path("subtask").asInt(),
                              subtask.path("start-time").asLong()));
              return all.stream()
                  .map(
                      metrics ->
                          metrics.hasAgentGaugesBefore(starts.getOrDefault(metrics.subtask(), 0L))
                              ? metrics.withoutAgentGauges()
                              : metrics)
                  .toList();
            });
  }

  private Read result(JsonNode vertex, boolean measured, int expected, List<Metrics> subtasks) {
    boolean rebalanced = plan.isRebalanced(vertex.path("id").asText());
    List<SourceReport> reports =
        subtasks.stream()
            .flatMap(metrics -> metrics.texts(SourceReport.GAUGE))
            .flatMap(
                gauge ->
                    (rebalanced ? SourceReport.readRebalanced(gauge) : SourceReport.read(gauge))
                        .stream())
            .toList();
    return new Read(
        new JobView.Vertex(
            vertex.path("id").asText(),
            Text.clip(vertex.path("name").asText(), 256),
            inputsOf(vertex),
            measured,
            expected > 0 && reports.size() == expected,
            reports.stream().distinct().map(report -> report.among(reports)).distinct().toList()),
        subtasks);
  }

  private List<String> inputsOf(JsonNode vertex) {
    return plan.inputs(vertex.path("id").asText());
  }
}
