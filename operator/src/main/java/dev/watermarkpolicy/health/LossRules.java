package dev.watermarkpolicy.health;

import dev.watermarkpolicy.policy.Share;
import dev.watermarkpolicy.report.Reason;
import dev.watermarkpolicy.sample.Sample;
import dev.watermarkpolicy.sample.WatermarkOrigin;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The diagnoses for late records. */
final class LossRules {
  private LossRules() {}

  /** {@code raised} tells whether LateRecordsDropped stands from earlier polls. */
  static Optional<Diagnosis> lateRecordsDropped(
      SamplePair pair, WaitingOperators job, Loss loss, Share budget, boolean raised) {
    return loss.counts().stream()
        .filter(count -> count.exceeds(budget, raised))
        .max(Comparator.comparing(count -> count.counter().share()))
        .map(
            count -> {
              String operator = count.operator().name();
              boolean kept =
                  job.feeding(count.operator())
                      .allMatch(
                          c ->
                              c.copies()
                                  .filter(
                                      copies ->
                                          copies.lost() == 0
                                              && c.source.alerts().lateTopicFaults().isEmpty())
                                  .isPresent());
              Cures.Step step =
                  job.feeding(count.operator())
                      .sorted(Comparator.comparing(c -> -pair.counted(c.source).share()))
                      .flatMap(c -> nextStep(c, budget).stream())
                      .findFirst()
                      .orElse(
                          Cures.Step.of(
                              withNoSuspect(
                                  job.feeding(count.operator())
                                      .allMatch(c -> c.source.countsLate()))));
              return new Diagnosis(
                      Reason.LATE_RECORDS_DROPPED,
                      true,
                      pair.now().name(),
                      operator,
                      "more records reach "
                          + operator
                          + " too late than the lossBudget of "
                          + budget
                          + " allows"
                          + (kept ? "; the results lack them, and the late topic has them" : ""),
                      count.text(),
                      step.text())
                  .along(List.of(operator), step.cures());
            });
  }

  static Stream<Diagnosis> lateRecordsKept(String job, Loss loss, Share budget) {
    return loss.kept().stream()
        .filter(count -> count.exceeds(budget, false))
        .map(
            count ->
                new Diagnosis(
                    Reason.LATE_RECORDS_IN_SIDE_OUTPUT,
                    false,
                    job,
                    count.operator().name(),
                    count.operator().name()
                        + " sends late records to its side output, so its results lack them",
                    count.text(),
                    "nothing, if the job handles that output"));
  }

  static Optional<Diagnosis> notMeasurable(Sample now, Loss loss) {
    return Optional.ofNullable(loss.blind())
        .map(
            why ->
                new Diagnosis(
                    Reason.LOSS_NOT_MEASURABLE,
                    false,
                    now.name(),
                    "",
                    "lost records are not measurable: " + why,
                    "",
                    now.traffic().isEmpty()
                        ? "load the agent, which counts the records that reach an operator late"
                        : ""));
  }

  /** Nothing, if this source is not why records are late. */
  private static Optional<Cures.Step> nextStep(SourceFacts c, Share budget) {
    if (c.zone == 0 && TimestampRules.hasFastClock(c.pair.now(), c.source, budget)) {
      Duration skew = Duration.ofMillis(Math.max(c.bound(), 1000));
      return Optional.of(
          Cures.maxFutureSkew(
              c,
              skew,
              ", since some timestamps of source "
                  + c.source.name()
                  + " are ahead of the clock and take the watermark with them"));
    }
    Optional<Long> needed =
        c.disorder()
            .map(seen -> seen.smallestBound(budget.ratio(), c.source.isSql()))
            .filter(bound -> c.bound() != Sample.UNKNOWN && bound > c.bound());
    if (needed.isPresent() && c.source.sharesOneWatermark()) {
      Cures.Step step = Cures.idleTimeout(c);
      return Optional.of(
          new Cures.Step(
              Advisor.ONE_WATERMARK + "; to give each its own, " + step.text(), step.cures()));
    }
    if (needed.isPresent()) {
      return Optional.of(Cures.raiseBound(c, needed.get()));
    }
    // What is left is a watermark that no setting reaches.
    Cures.Step unreached = Cures.reachingBound(c, () -> Cures.Step.of(""));
    return Optional.of(unreached)
        .filter(step -> c.source.origin() != WatermarkOrigin.UNKNOWN && !step.text().isEmpty());
  }

  private static String withNoSuspect(boolean measured) {
    return measured
        ? "they come after a silence, or from a source that is not waited for: state how late as spec.maxProducerLag, with an idleTimeout of at least that"
        : "only the agent can tell why: disorder needs a larger outOfOrderness, and a producer that pauses needs maxProducerLag";
  }
}
