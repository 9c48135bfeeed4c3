package dev.watermarkpolicy.health;

import dev.watermarkpolicy.protocol.Durations;
import dev.watermarkpolicy.report.Reason;
import dev.watermarkpolicy.sample.DownstreamVertex;
import dev.watermarkpolicy.sample.Sample;
import dev.watermarkpolicy.sample.Subtask;
import java.time.Duration;
import java.util.Optional;

/** The diagnoses for a lag that no silence or timestamp explains. */
final class LagRules {

  /** A backlog that has not shrunk for this long is not being caught up with. */
  private static final long HOPELESS = Duration.ofMinutes(10).toMillis();

  private static final String CAPACITY =
      "give the job more parallelism, or find its slow operator; no watermark setting helps";

  private LagRules() {}

  static Optional<Diagnosis> catchingUp(SourceFacts c) {
    if (c.holding().isEmpty() || !(c.isBehind() || c.advance() > 2 * c.pair.step())) {
      return Optional.empty();
    }
    long pending = c.source.subtasks().stream().mapToLong(Subtask::pending).sum();
    String evidence =
        c.held() + (pending > 0 ? "; at least " + pending + " records are unread" : "");
    return Optional.of(
        c.pair.withoutGain() < HOPELESS
            ? c.note(
                Reason.CATCHING_UP,
                "it is working through a backlog; the budget holds once it has caught up",
                evidence,
                "wait, or " + CAPACITY)
            : c.problem(
                Reason.LAG_OVER_BUDGET,
                "it has a backlog, and has not gained on it for 10 minutes",
                evidence,
                CAPACITY));
  }

  static Optional<Diagnosis> lagOverBudget(SourceFacts c) {
    return c.holding().isEmpty()
        ? Optional.empty()
        : Optional.of(
            c.problem(
                Reason.LAG_OVER_BUDGET,
                "the watermark is beyond the "
                    + Durations.show(c.validated.latencyBudget())
                    + " budget with no backlog or silence to explain it, as when records reach a partition late",
                c.held(),
                Cures.reachingBound(
                    c,
                    () ->
                        Cures.Step.of(
                            "find the producer that lags, with explain; or raise spec.latencyBudget, and state the lag as spec.maxProducerLag"))));
  }

  /** For an overdue operator that no source holds back. */
  static Diagnosis queued(SamplePair pair, DownstreamVertex stage, long lag) {
    boolean hopeless = pair.withoutGain() >= HOPELESS;
    return new Diagnosis(
        hopeless ? Reason.LAG_OVER_BUDGET : Reason.CATCHING_UP,
        hopeless,
        pair.now().name(),
        stage.name(),
        stage.name()
            + " is behind its sources, as when records queue up under backpressure"
            + (hopeless ? ", and has not gained for 10 minutes" : ""),
        stage.watermark() == Sample.NO_WATERMARK
            ? "it has no watermark yet"
            : "its watermark is " + TimeFormat.lag(lag) + " the clock",
        (hopeless ? "" : "wait, or ") + CAPACITY);
  }
}
