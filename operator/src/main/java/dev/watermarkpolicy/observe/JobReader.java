package dev.watermarkpolicy.observe;

import com.fasterxml.jackson.databind.JsonNode;
import dev.watermarkpolicy.job.JobView;
import dev.watermarkpolicy.job.Observation;
import dev.watermarkpolicy.report.Text;
import dev.watermarkpolicy.sample.JobFailure;
import dev.watermarkpolicy.sample.Poll;
import dev.watermarkpolicy.sample.Sample;
import java.time.Clock;
import java.time.Duration;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Reads the jobs of one JobManager. */
public final class JobReader {

  private static final Set<String> ENDED = Set.of("FINISHED", "CANCELED", "FAILED", "SUSPENDED");
  private static final Pattern ID = Pattern.compile("[0-9a-f]{32}");
  private static final int MAX_JOBS = 500;
  private static final int RETRIES = 2;

  private final Clock clock;
  private final Duration refresh;
  private final Predicate<List<String>> wanted;

  private record Read(JobView view, Optional<Sample> sample) {
    boolean isWanting(JsonNode details) {
      return view.running()
          && sample.filter(it -> details.path("now").asLong() - it.at() <= Sampler.STALE).isEmpty();
    }
  }

  /**
   * A reader that waits {@code refresh} between a job's details and its metrics: asking for the
   * first makes the JobManager fetch the second.
   */
  public JobReader(Clock clock, Duration refresh) {
    this(clock, refresh, job -> true);
  }

  private JobReader(Clock clock, Duration refresh, Predicate<List<String>> wanted) {
    this.clock = clock;
    this.refresh = refresh;
    this.wanted = wanted;
  }

  /** A reader of only those jobs whose id and name pass. */
  public JobReader only(Predicate<List<String>> idAndName) {
    return new JobReader(clock, refresh, idAndName);
  }

  /** Never fails: a failure is an observation too. */
  public CompletableFuture<Poll> poll(Rest rest, boolean checkpoints, Listings listings) {
    listings.nextPoll();
    return rest.get("/jobs/overview")
        .thenCompose(overview -> Steps.each(unfinished(overview), job -> details(rest, job)))
        .thenCompose(
            jobs ->
                Steps.each(jobs, job -> Failures.of(rest, job))
                    .thenCompose(
                        failures ->
                            read(
                                rest,
                                jobs,
                                failures.stream().flatMap(Optional::stream).toList(),
                                checkpoints,
                                listings)))
        .exceptionally(
            failure ->
                new Poll(
                    new Observation.Unreachable(FlinkRest.explain(failure)), List.of(), List.of()))
        .whenComplete((poll, failure) -> rest.release());
  }

  private CompletableFuture<Poll> read(
      Rest rest,
      List<JsonNode> jobs,
      List<JobFailure> failures,
      boolean checkpoints,
      Listings listings) {
    return readUntilFresh(
            jobs.stream().filter(job -> !hasEnded(job)).toList(),
            new IdentityHashMap<>(),
            0,
            job ->
                read(rest, job, checkpoints, listings)
                    .whenComplete((read, failure) -> rest.release()))
        .thenApply(
            reads ->
                new Poll(
                    new Observation.Answered(reads.stream().map(Read::view).toList()),
                    reads.stream().flatMap(job -> job.sample.stream()).toList(),
                    failures));
  }

  /**
   * A large or busy cluster takes longer than one wait to fetch its metrics. By the next poll they
   * would be stale again, so this one waits twice as long and looks again.
   */
  private CompletableFuture<List<Read>> readUntilFresh(
      List<JsonNode> jobs,
      Map<JsonNode, Read> reads,
      int retry,
      Function<JsonNode, CompletableFuture<Read>> read) {
    List<JsonNode> wanting =
        jobs.stream()
            .filter(job -> !reads.containsKey(job) || reads.get(job).isWanting(job))
            .toList();
    if (wanting.isEmpty() || retry > RETRIES) {
      return CompletableFuture.completedFuture(jobs.stream().map(reads::get).toList());
    }
    return CompletableFuture.supplyAsync(
            () -> wanting,
            CompletableFuture.delayedExecutor(
                refresh.toMillis() << retry, TimeUnit.MILLISECONDS, Runnable::run))
        .thenCompose(
            again ->
                Steps.each(
                    again,
                    job ->
                        read.apply(job)
                            .thenAccept(it -> reads.put(job, it))
                            .thenApply(done -> job)))
        .thenCompose(done -> readUntilFresh(jobs, reads, retry + 1, read));
  }

  /** An id that is safe to put in a path. */
  static String id(JsonNode node) {
    if (!ID.matcher(node.asText()).matches()) {
      throw new FlinkRest.BadReply("its reply is not Flink's");
    }
    return node.asText();
  }

  static String name(JsonNode job) {
    return job.path("name").asText().isEmpty()
        ? id(job.path("jid"))
        : Text.clip(job.path("name").asText(), 128);
  }

  private static boolean hasEnded(JsonNode job) {
    return ENDED.contains(job.path("state").asText());
  }

  /** With none that is unfinished, the last to end if it failed. */
  private List<JsonNode> unfinished(JsonNode overview) {
    if (!overview.path("jobs").isArray()) {
      throw new FlinkRest.BadReply("its reply is not Flink's");
    }
    List<JsonNode> all =
        overview
            .path("jobs")
            .valueStream()
            .filter(
                job -> wanted.test(List.of(job.path("jid").asText(), job.path("name").asText())))
            .toList();
    List<JsonNode> jobs =
        all.stream()
            .filter(job -> !hasEnded(job))
            .sorted(Comparator.comparing(job -> job.path("jid").asText()))
            .toList();
    if (jobs.isEmpty()) {
      return all.stream()
          .max(Comparator.comparing(job -> job.path("end-time").asLong()))
          .filter(job -> job.path("state").asText().equals("FAILED"))
          .stream()
          .toList();
    }
    if (jobs.size() > MAX_JOBS) {
      throw new FlinkRest.BadReply("it runs more than the limit of " + MAX_JOBS + " jobs");
    }
    return jobs;
  }

  private static CompletableFuture<JsonNode> details(Rest rest, JsonNode summary) {
    return rest.get("/jobs/" + id(summary.path("jid")))
        .thenApply(details -> details.has("vertices") ? details : summary);
  }

  private CompletableFuture<Read> read(
      Rest rest, JsonNode job, boolean checkpoints, Listings listings) {
    String id = id(job.path("jid"));
    String name = name(job);
    if (!job.path("state").asText().equals("RUNNING") || !job.has("vertices")) {
      return CompletableFuture.completedFuture(
          new Read(new JobView(id, name, false, false, List.of()), Optional.empty()));
    }
    List<JsonNode> vertices =
        job.path("vertices")
            .valueStream()
            .filter(v -> !v.path("status").asText().equals("FINISHED"))
            .toList();
    VertexReader reader = new VertexReader(rest, listings, id, job);
    return Steps.each(vertices, reader::read)
        .thenCompose(
            read ->
                (checkpoints
                        ? hasRecentCheckpoint(rest, id)
                        : CompletableFuture.completedFuture(false))
                    .thenCompose(
                        recent -> {
                          JobView view =
                              new JobView(
                                  id,
                                  name,
                                  true,
                                  recent,
                                  read.stream().map(VertexReader.Read::view).toList());
                          return Sampler.of(rest, view, job, read)
                              .thenApply(sample -> new Read(view, sample));
                        }));
  }

  private CompletableFuture<Boolean> hasRecentCheckpoint(Rest rest, String job) {
    return rest.get("/jobs/" + job + "/checkpoints")
        .thenApply(
            stats ->
                clock.millis() - stats.at("/latest/completed/latest_ack_timestamp").asLong()
                    < JobView.RECENT.toMillis());
  }
}
