package dev.watermarkpolicy.explain;

import dev.watermarkpolicy.job.SourceReport;
import dev.watermarkpolicy.policy.Budget;
import dev.watermarkpolicy.policy.Share;
import dev.watermarkpolicy.policy.SourceTiming;
import dev.watermarkpolicy.policy.ValidatedSpec;
import dev.watermarkpolicy.sample.Sample;
import dev.watermarkpolicy.sample.SourceVertex;
import dev.watermarkpolicy.sample.Traffic;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a policy would do to one source, going by its records since the job started.
 *
 * @param lateShare at most so many would have been behind their partition's watermark
 * @param passedPauses pauses that outlasted the idle timeout; a record that such a pause only
 *     delayed is late too
 */
public record Forecast(
    double lateShare, boolean withinLossBudget, long passedPauses, String worstWait) {
  /** Null without the agent, or before it has seen a record. */
  static @Nullable Forecast of(Sample sample, SourceVertex source, ValidatedSpec validated) {
    SourceReport report = source.report();
    Traffic traffic =
        sample.traffic().stream()
            .filter(it -> it.source().equals(source.id()))
            .findFirst()
            .orElse(null);
    if (report == null
        || traffic == null
        || report.written().outOfOrderness() == null
        || traffic.disorder().total() == 0) {
      return null;
    }
    SourceReport.AsWritten own = report.written();
    SourceTiming timing =
        SourceTiming.of(
                validated.settings().forSource(source.name()),
                source.name(),
                own.outOfOrderness(),
                own.idleTimeout(),
                own.interval())
            .rebalanced(own.rebalanced());
    double late =
        timing.processingTime()
            ? 0
            : traffic
                .disorder()
                .lateShare(Objects.requireNonNull(timing.bound()).toMillis(), source.isSql());
    Duration idle = timing.idleTimeout();
    return new Forecast(
        late,
        late <= validated.lossBudget().ratio(),
        idle == null ? 0 : traffic.gaps().lateUnder(idle.toMillis(), false),
        Budget.judge(validated, List.of(timing)).message());
  }

  String text() {
    return "at most %s would be late, %s the loss budget%s. The wait for %s"
        .formatted(
            new Share(lateShare),
            withinLossBudget ? "within" : "over",
            passedPauses == 0
                ? ""
                : "; "
                    + passedPauses
                    + " pauses outlasted the idle timeout, and what they only delayed would be late too",
            worstWait);
  }
}
