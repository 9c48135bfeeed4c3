package dev.watermarkpolicy.explain;

import dev.watermarkpolicy.job.SourceReport;
import dev.watermarkpolicy.policy.Budget;
import dev.watermarkpolicy.policy.Share;
import dev.watermarkpolicy.policy.SilenceWait;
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
 * @param lateShare of its records, by the bound and the idle timeout together
 * @param passedPauses pauses that outlasted the idle timeout
 */
public record Forecast(
    double lateShare, boolean withinLossBudget, long passedPauses, String worstWait) {

  /** Null without the agent, or before it has seen a record. */
  static @Nullable Forecast of(Sample sample, SourceVertex source, ValidatedSpec validated) {
    SourceReport report = source.report();
    Traffic traffic = sample.trafficOf(source).orElse(null);
    if (report == null
        || traffic == null
        || report.written().outOfOrderness() == null
        || traffic.disorder().total() == 0) {
      return null;
    }
    SourceReport.AsWritten own = report.written();
    SourceTiming timing =
        SourceTiming.of(
                validated.settings().forSource(report.id()),
                source.name(),
                own.outOfOrderness(),
                own.idleTimeout(),
                own.interval())
            .rebalanced(own.rebalanced());
    Duration idle = timing.idleTimeout();
    double late =
        timing.processingTime()
            ? 0
            : traffic.lateShare(
                Objects.requireNonNull(timing.bound()),
                idle,
                SilenceWait.holdBack(validated.maxProducerLag(), own.interval()),
                source.isSql());
    return new Forecast(
        late,
        late <= validated.lossBudget().ratio(),
        idle == null ? 0 : traffic.gaps().lateUnder(idle.toMillis(), false),
        Budget.judge(validated, List.of(timing)).message());
  }

  String text() {
    return "up to %s would be late, %s the loss budget%s. The wait for %s"
        .formatted(
            new Share(lateShare),
            withinLossBudget ? "within" : "over",
            passedPauses == 0 ? "" : "; " + passedPauses + " pauses outlasted the idle timeout",
            worstWait);
  }
}
