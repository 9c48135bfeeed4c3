package dev.watermarkpolicy.observe;

import com.fasterxml.jackson.databind.JsonNode;
import dev.watermarkpolicy.job.JobView;
import dev.watermarkpolicy.job.Observation;
import dev.watermarkpolicy.report.Text;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Reads the jobs of one JobManager. */
public final class JobReader {
  private static final Set<String> ENDED = Set.of("FINISHED", "CANCELED", "FAILED", "SUSPENDED");
  private static final int MAX_JOBS = 500;

  private final FlinkRest rest;
  private final Clock clock;
  private final Duration refresh;

  /**
   * A reader that waits {@code refresh} between a job's details and its metrics: asking for the
   * first makes the JobManager fetch the second.
   */
  public JobReader(FlinkRest rest, Clock clock, Duration refresh) {
    this.rest = rest;
    this.clock = clock;
    this.refresh = refresh;
  }

  /** Never fails: a failure is an observation too. */
  public CompletableFuture<Observation> read(URI base, boolean checkpoints) {
    return rest.get(base, "/jobs/overview")
        .thenCompose(overview -> Steps.each(unfinished(overview), job -> details(base, job)))
        .thenApplyAsync(
            jobs -> jobs,
            CompletableFuture.delayedExecutor(
                refresh.toMillis(), TimeUnit.MILLISECONDS, Runnable::run))
        .thenCompose(jobs -> Steps.each(jobs, job -> view(base, job, checkpoints)))
        .<Observation>thenApply(Observation.Answered::new)
        .exceptionally(failure -> new Observation.Unreachable(FlinkRest.explain(failure)));
  }

  /** An id that is safe to put in a path. */
  static String id(JsonNode node) {
    if (!node.asText().matches("[0-9a-f]{32}")) {
      throw new FlinkRest.BadReply("its reply is not Flink's");
    }
    return node.asText();
  }

  private static List<JsonNode> unfinished(JsonNode overview) {
    if (!overview.path("jobs").isArray()) {
      throw new FlinkRest.BadReply("its reply is not Flink's");
    }
    List<JsonNode> jobs =
        overview
            .path("jobs")
            .valueStream()
            .filter(job -> !ENDED.contains(job.path("state").asText()))
            .sorted(Comparator.comparing(job -> job.path("jid").asText()))
            .toList();
    if (jobs.size() > MAX_JOBS) {
      throw new FlinkRest.BadReply("it runs more than the limit of " + MAX_JOBS + " jobs");
    }
    return jobs;
  }

  private CompletableFuture<JsonNode> details(URI base, JsonNode summary) {
    return rest.get(base, "/jobs/" + id(summary.path("jid")))
        .thenApply(details -> details.has("vertices") ? details : summary);
  }

  private CompletableFuture<JobView> view(URI base, JsonNode job, boolean checkpoints) {
    String id = id(job.path("jid"));
    String name =
        job.path("name").asText().isEmpty() ? id : Text.clip(job.path("name").asText(), 128);
    if (!job.path("state").asText().equals("RUNNING") || !job.has("vertices")) {
      return CompletableFuture.completedFuture(new JobView(id, name, false, false, List.of()));
    }
    List<JsonNode> vertices =
        job.path("vertices")
            .valueStream()
            .filter(v -> !v.path("status").asText().equals("FINISHED"))
            .toList();
    VertexReader reader = new VertexReader(rest, base, id, job.path("plan"));
    return Steps.each(vertices, reader::read)
        .thenCompose(
            read ->
                (checkpoints
                        ? hasRecentCheckpoint(base, id)
                        : CompletableFuture.completedFuture(false))
                    .thenApply(recent -> new JobView(id, name, true, recent, read)));
  }

  private CompletableFuture<Boolean> hasRecentCheckpoint(URI base, String job) {
    return rest.get(base, "/jobs/" + job + "/checkpoints")
        .thenApply(
            stats ->
                clock.millis() - stats.at("/latest/completed/latest_ack_timestamp").asLong()
                    < JobView.RECENT.toMillis());
  }
}
