package dev.watermarkpolicy.cli;

import dev.watermarkpolicy.explain.Explainer;
import dev.watermarkpolicy.explain.Explanation;
import dev.watermarkpolicy.health.JobTracker;
import dev.watermarkpolicy.health.SamplePair;
import dev.watermarkpolicy.job.JobView;
import dev.watermarkpolicy.job.Observation;
import dev.watermarkpolicy.observe.JobReader;
import dev.watermarkpolicy.observe.Listings;
import dev.watermarkpolicy.observe.Rest;
import dev.watermarkpolicy.sample.Poll;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Asks one JobManager until each of its jobs has been seen to move, and explains them. */
final class ExplainSession {

  /** Flink refreshes its metrics every 10 s, and the first reply may be stale. */
  private static final Duration PATIENCE = Duration.ofSeconds(35);

  private static final Duration BETWEEN_POLLS = Duration.ofSeconds(2);

  private ExplainSession() {}

  /** Why there is nothing to explain. */
  static final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    final int exitCode;

    Failure(int exitCode, String message) {
      super(message);
      this.exitCode = exitCode;
    }
  }

  /**
   * Explains the jobs that have not ended.
   *
   * @param name the name or id of the one job that is wanted, if only one is
   */
  static List<Explanation> of(Rest rest, Explainer explainer, @Nullable String name) {
    Clock clock = Clock.systemUTC();
    JobReader reader =
        new JobReader(clock, BETWEEN_POLLS).only(job -> name == null || job.contains(name));
    Listings listings = new Listings();
    JobTracker watch = new JobTracker(true);
    Map<String, Explanation> explained = new HashMap<>();
    Instant deadline = clock.instant().plus(PATIENCE);
    while (true) {
      Poll poll = reader.poll(rest, false, listings).join();
      if (poll.observation() instanceof Observation.Unreachable unreachable) {
        throw new Failure(Main.FAILED, "Flink's REST API can't be read: " + unreachable.why());
      }
      List<JobView> jobs = poll.observation().jobs();
      if (jobs.isEmpty()) {
        throw new Failure(
            2,
            name == null ? "no job is running there" : "no running job has the name or id " + name);
      }
      for (SamplePair pair : watch.see(poll).pairs()) {
        poll.samples().stream()
            .filter(sample -> sample.id().equals(pair.now().id()))
            .forEach(sample -> explained.put(sample.id(), explainer.of(pair, sample)));
      }
      if (jobs.stream().allMatch(job -> !job.running() || explained.containsKey(job.id()))
          || clock.instant().isAfter(deadline)) {
        return jobs.stream()
            .map(
                job ->
                    explained.containsKey(job.id())
                        ? explained.get(job.id())
                        : explainer.of(
                            job,
                            job.running()
                                ? "not every subtask shows recent metrics"
                                : "the job is not running"))
            .toList();
      }
    }
  }
}
