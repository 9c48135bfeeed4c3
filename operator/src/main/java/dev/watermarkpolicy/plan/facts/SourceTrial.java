package dev.watermarkpolicy.plan.facts;

import dev.watermarkpolicy.api.TargetState;
import dev.watermarkpolicy.job.Trial;
import dev.watermarkpolicy.policy.Policy;
import dev.watermarkpolicy.policy.Share;
import dev.watermarkpolicy.policy.ValidatedSpec;
import dev.watermarkpolicy.protocol.Durations;
import dev.watermarkpolicy.report.Reason;
import dev.watermarkpolicy.sample.Disorder;
import dev.watermarkpolicy.sample.Histogram;
import java.time.Duration;
import java.util.Optional;

/** One source's trial of a lower bound, taken one step further. */
record SourceTrial(Trial trial, boolean passed) {
  /** Progress is stored so many times in a trial, at most. */
  private static final int STEPS = 10;

  static SourceTrial of(
      String source,
      boolean sql,
      Duration bound,
      Policy policy,
      ValidatedSpec validated,
      Facts facts) {
    Trial trial =
        facts.stored().trials().stream()
            .filter(it -> it.source().equals(source) && it.boundMs() == bound.toMillis())
            .filter(it -> !it.hasFailed() || it.failedFor().equals(policy.edition()))
            .findFirst()
            .orElse(Trial.begin(source, bound));
    Disorder seen = facts.disorder().get(source);
    if (trial.hasFailed() || seen == null) {
      return new SourceTrial(trial, false);
    }
    Histogram histogram = seen.histogram();
    long length = validated.trial().toMillis();
    trial =
        trial.after(
            seen.started(),
            new Trial.Counts(
                seen.at(), histogram.total(), histogram.lateUnder(bound.toMillis(), sql)),
            length / STEPS);
    if (trial.seen().millis() < length) {
      return new SourceTrial(trial, false);
    }
    double allowed = validated.lossBudget().ratio() * trial.seen().records();
    if (trial.seen().late() <= allowed) {
      return new SourceTrial(trial, true);
    }
    long needed = histogram.smallestBound(allowed / Math.max(1, histogram.total()), sql);
    return new SourceTrial(trial.failed(policy.edition(), needed), false);
  }

  /** It holds no figure that moves. */
  TargetFinding finding(ValidatedSpec validated, Optional<Duration> inForce) {
    String bound = Durations.show(Duration.ofMillis(trial.boundMs()));
    String keeps =
        "source "
            + trial.source()
            + " keeps "
            + inForce.map(it -> "its bound of " + Durations.show(it)).orElse("its own bound");
    if (!trial.hasFailed()) {
      return new TargetFinding(
          TargetState.ON_TRIAL,
          Reason.ON_TRIAL,
          "%s until %s of its records show that %s keeps within the lossBudget"
              .formatted(keeps, Durations.show(validated.trial()), bound));
    }
    return new TargetFinding(
        TargetState.ON_TRIAL,
        Reason.WOULD_LOSE_RECORDS,
        "%s, since %s would have left %s of its records late, over the lossBudget of %s%s"
            .formatted(
                keeps,
                bound,
                new Share((double) trial.seen().late() / trial.seen().records()),
                validated.lossBudget(),
                trial.neededMs() > trial.boundMs()
                    ? "; the smallest that would do is "
                        + Durations.show(Duration.ofMillis(trial.neededMs()))
                    : ""));
  }
}
