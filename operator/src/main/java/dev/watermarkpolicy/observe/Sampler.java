package dev.watermarkpolicy.observe;

import com.fasterxml.jackson.databind.JsonNode;
import dev.watermarkpolicy.job.JobView;
import dev.watermarkpolicy.sample.Sample;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Makes a job's sample from its details and the metrics of its vertices. */
final class Sampler {
  /** Figures older than this are left from an earlier fetch, and worth asking for again. */
  static final long STALE = Sample.REFRESH + 15_000;

  /** Flink may be set to fetch them only once a minute. */
  private static final long OLDEST_USED = Duration.ofMinutes(2).toMillis();

  private Sampler() {}

  /** Nothing unless every subtask shows figures, and they are known to be recent. */
  static CompletableFuture<Optional<Sample>> of(
      Rest rest, JobView job, JsonNode details, List<VertexReader.Read> vertices) {
    if (vertices.isEmpty() || !vertices.stream().allMatch(Sampler::isComplete)) {
      return CompletableFuture.completedFuture(Optional.empty());
    }
    List<SourceSampler> sources =
        vertices.stream()
            .filter(
                v ->
                    v.view().isSource()
                        || MetricNames.hasAssigner(v.subtasks().get(0).values().keySet()))
            .map(SourceSampler::new)
            .toList();
    long now = details.path("now").asLong();
    long started = started(details);
    JobPlan plan = new JobPlan(details);
    Optional<Long> taken =
        sources.stream().flatMap(SourceSampler::times).min(Comparator.naturalOrder());
    return (taken.isPresent()
            ? CompletableFuture.completedFuture(taken)
            : fetched(rest, job, details))
        .thenApply(
            time ->
                time.filter(at -> at >= started && now - at <= OLDEST_USED)
                    .map(
                        at ->
                            new Sample(
                                job.id(),
                                job.name(),
                                at,
                                taken.isPresent(),
                                started,
                                sources.stream().map(SourceSampler::source).toList(),
                                vertices.stream()
                                    .filter(v -> !v.view().isSource())
                                    .map(v -> new DownstreamSampler(v).vertex(plan))
                                    .toList(),
                                sources.stream()
                                    .flatMap(source -> source.traffic().stream())
                                    .toList())));
  }

  /** When the last of the job's vertices started. */
  static long started(JsonNode details) {
    return details
        .path("vertices")
        .valueStream()
        .mapToLong(v -> v.path("start-time").asLong())
        .max()
        .orElse(0);
  }

  /** The JobManager fetches its own metrics with the others, and one of them is a clock. */
  private static CompletableFuture<Optional<Long>> fetched(
      Rest rest, JobView job, JsonNode details) {
    long since = details.at("/timestamps/RUNNING").asLong();
    return rest.get("/jobs/" + job.id() + "/metrics?get=runningTime")
        .thenApply(
            reply ->
                Optional.of(since + Metrics.number(reply.at("/0/value").asText(), 0))
                    .filter(at -> at > since && at - details.path("now").asLong() < STALE));
  }

  private static boolean isComplete(VertexReader.Read vertex) {
    String needed = vertex.view().isSource() ? "" : MetricNames.INPUT_WATERMARK;
    return vertex.view().measured()
        && vertex.subtasks().stream()
            .allMatch(metrics -> metrics.texts(needed).findAny().isPresent());
  }
}
