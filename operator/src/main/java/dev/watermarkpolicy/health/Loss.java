package dev.watermarkpolicy.health;

import dev.watermarkpolicy.policy.Share;
import dev.watermarkpolicy.report.Reason;
import dev.watermarkpolicy.report.Text;
import dev.watermarkpolicy.sample.DownstreamVertex;
import dev.watermarkpolicy.sample.DownstreamVertex.Counter;
import dev.watermarkpolicy.sample.DownstreamVertex.Use;
import dev.watermarkpolicy.sample.Sample;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A job's recent late records, as far as they can be counted.
 *
 * @param dropped the operator that drops the largest share, by Flink's own counter
 * @param behind the source with the largest share behind its watermark, by the agent's count; only
 *     where Flink's counters fall short, since a late record whose window is open is not dropped
 * @param blind why drops can't be measured, if they can't
 */
public record Loss(@Nullable Count dropped, @Nullable Count behind, @Nullable String blind) {

  /** The late records at one place. */
  public record Count(String where, Counter counter) {

    /** To be raised, an excess must be more than chance; to end, it must be gone. */
    boolean exceeds(Share budget, boolean raised) {
      double allowed = budget.ratio() * counter.records();
      return counter.late() > allowed + (raised ? 0 : 2 * Math.sqrt(allowed));
    }

    public String text() {
      return "%d of %d records, %s"
          .formatted(counter.late(), counter.records(), new Share(counter.share()));
    }
  }

  static Loss of(SamplePair pair) {
    Sample now = pair.now();
    List<Count> dropped = new ArrayList<>();
    List<String> uncounted = new ArrayList<>();
    List<String> undercounted = new ArrayList<>();
    for (DownstreamVertex stage : now.stages()) {
      Counter counter = pair.counted(stage);
      if (stage.use() == Use.COUNTS_LATE) {
        dropped.add(new Count(stage.name(), counter));
      } else if (stage.use() == Use.COUNTS_LATE_BUNDLES) {
        long read =
            now.feeding(stage).stream().mapToLong(source -> pair.counted(source).records()).sum();
        dropped.add(new Count(stage.name(), new Counter(read, counter.late())));
        if (counter.late() > 0) {
          undercounted.add(stage.name());
        }
      } else if (stage.use() == Use.DROPS_UNCOUNTED) {
        uncounted.add(stage.name());
      }
    }
    List<Count> behind =
        now.sources().stream()
            .filter(
                source ->
                    source.subtasks().stream()
                        .allMatch(subtask -> subtask.late() != Sample.UNKNOWN))
            .map(source -> new Count(source.name(), pair.counted(source)))
            .toList();
    String blind = null;
    if (!uncounted.isEmpty()) {
      blind = Text.some(uncounted) + " drops late records without counting them";
    } else if (dropped.isEmpty()) {
      blind = "no operator of the job counts late records";
    } else if (!undercounted.isEmpty() && behind.isEmpty()) {
      blind =
          Text.some(undercounted) + " drops late records, and counts a whole bundle of them as one";
    }
    return new Loss(
        worst(dropped), blind != null || !undercounted.isEmpty() ? worst(behind) : null, blind);
  }

  /** The largest share that is known to be late. */
  public Optional<Count> measured() {
    return Stream.of(dropped, behind)
        .filter(Objects::nonNull)
        .max(Comparator.comparing(count -> count.counter.share()));
  }

  Optional<Diagnosis> lateRecordsDropped(String job, Share budget, boolean raised) {
    String cure =
        "raise spec.watermark.outOfOrderness to the recommended value; if records are late after a silence, raise idleTimeout and maxProducerLag";
    if (behind != null && behind.exceeds(budget, raised)) {
      return Optional.of(
          new Diagnosis(
              Reason.LATE_RECORDS_DROPPED,
              true,
              job,
              behind.where,
              "source "
                  + behind.where
                  + ": more records arrive behind its watermark than the lossBudget of "
                  + budget
                  + " allows, and Flink does not count all that it drops",
              behind.text(),
              cure));
    }
    return Optional.ofNullable(dropped)
        .filter(count -> count.exceeds(budget, raised))
        .map(
            count ->
                new Diagnosis(
                    Reason.LATE_RECORDS_DROPPED,
                    true,
                    job,
                    count.where,
                    count.where
                        + " drops more late records than the lossBudget of "
                        + budget
                        + " allows",
                    count.text(),
                    cure));
  }

  Optional<Diagnosis> notMeasurable(String job) {
    return Optional.ofNullable(blind)
        .map(
            why ->
                new Diagnosis(
                    Reason.LOSS_NOT_MEASURABLE,
                    false,
                    job,
                    "",
                    "lost records are not measurable: " + why,
                    "",
                    behind == null
                        ? "load the agent, which counts records that arrive behind the watermark"
                        : ""));
  }

  private static @Nullable Count worst(List<Count> counts) {
    return counts.stream().max(Comparator.comparing(count -> count.counter.share())).orElse(null);
  }
}
