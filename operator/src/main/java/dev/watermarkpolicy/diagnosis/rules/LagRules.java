package dev.watermarkpolicy.diagnosis.rules;

import dev.watermarkpolicy.api.reason.Reason;
import dev.watermarkpolicy.diagnosis.advice.NextStep;
import dev.watermarkpolicy.diagnosis.model.Subtask;
import dev.watermarkpolicy.diagnosis.model.TimeFormat;
import dev.watermarkpolicy.diagnosis.model.WatermarkOrigin;
import dev.watermarkpolicy.protocol.Durations;
import dev.watermarkpolicy.protocol.UnreadSign;
import java.time.Duration;
import java.util.Comparator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The diagnoses for a lag that no silence or timestamp explains. */
final class LagRules {

  /** A backlog that has not shrunk for this long is a problem. */
  static final long LONGEST_WITHOUT_CATCHING_UP = Duration.ofMinutes(10).toMillis();

  static final String ADD_CAPACITY =
      "give the job more parallelism, or find its slow operator; no watermark setting helps";

  private LagRules() {}

  /** The source looks silent, but a setting that skipped it would lose records. */
  static @Nullable Diagnosis hasUnread(SourceFacts facts) {
    // Pending records come and go in a healthy reader, and catchingUp judges them by their number.
    UnreadSign sign =
        facts.holding().stream()
            .flatMap(
                subtask -> Stream.ofNullable(facts.source.alerts().unread().get(subtask.index())))
            .filter(it -> it != UnreadSign.PENDING_RECORDS)
            .min(Comparator.naturalOrder())
            .orElse(null);
    if (sign == null) {
      return null;
    }
    String message = "the watermark waits, because " + sign.text();
    return facts.pair.timeWithoutCatchingUp() < LONGEST_WITHOUT_CATCHING_UP
        ? facts.note(
            Reason.CATCHING_UP,
            message,
            facts.watermarkEvidence(),
            "wait; no setting skips a source that has more to read")
        : facts.problem(
            Reason.LAG_OVER_BUDGET,
            message,
            facts.watermarkEvidence(),
            "check that the connector makes progress, and that checkpoints complete; no setting skips a source that has more to read");
  }

  static @Nullable Diagnosis catchingUp(SourceFacts facts) {
    if (facts.holding().isEmpty()
        || !(facts.isBehind() || facts.watermarkAdvance() > 2 * facts.pair.elapsed())) {
      return null;
    }
    long pending = facts.source.subtasks().stream().mapToLong(Subtask::pending).sum();
    String evidence =
        facts.watermarkEvidence()
            + (pending > 0 ? "; at least " + pending + " records are unread" : "");
    boolean gaining = facts.pair.timeWithoutCatchingUp() < LONGEST_WITHOUT_CATCHING_UP;
    long skew = facts.leadOfOtherSources();
    if (gaining && skew > facts.budget && facts.source.alignmentLimit() == null) {
      return facts.note(
          Reason.CATCHING_UP,
          "it is working through a backlog, and another source is far ahead of it, so the operator that reads both keeps that source's records in its state",
          "the other source is " + TimeFormat.span(skew) + " ahead; " + evidence,
          "wait; to keep the state small, give both sources Flink's watermark alignment, with withWatermarkAlignment or in SQL scan.watermark.alignment.group and max-drift");
    }
    return gaining
        ? facts.note(
            Reason.CATCHING_UP,
            "it is working through a backlog; the budget holds once it has caught up",
            evidence,
            "wait, or " + ADD_CAPACITY)
        : facts.problem(
            Reason.LAG_OVER_BUDGET,
            "it has a backlog, and has not gained on it for 10 minutes",
            evidence,
            ADD_CAPACITY);
  }

  /**
   * A first watermark looks like movement, even if it comes from a single old record. Only the next
   * sample can show whether the subtask is silent, lagging, or in another time zone.
   */
  static @Nullable Diagnosis tooEarlyToJudge(SourceFacts facts) {
    return facts.holding().stream()
            .anyMatch(subtask -> facts.pair.isFirstWatermark(facts.source, subtask))
        ? facts.note(
            Reason.NOT_MEASURED,
            "its first watermark has just arrived and is over the budget; the next measurement will show why",
            facts.watermarkEvidence(),
            "")
        : null;
  }

  /** The watermark moves and nothing is unread, so the records are old when they reach the log. */
  static @Nullable Diagnosis recordsArriveLate(SourceFacts facts) {
    boolean late =
        facts.holding().stream()
            .anyMatch(
                it ->
                    facts.hasMoved(it)
                        && (facts.hasKnownBound() || it.recordAge() > facts.budget / 2));
    return late
        ? facts.problem(
            Reason.LAG_OVER_BUDGET,
            "the watermark moves and there is no backlog, but some records are already too old for the "
                + Durations.show(facts.validated.latencyBudget())
                + " budget when they arrive",
            facts.watermarkEvidence(),
            facts
                .remedies()
                .ifBoundUnreachable()
                .orElse(
                    NextStep.of(
                        "find the producer that lags, with explain; or raise spec.latencyBudget, and state the lag as spec.maxProducerLag")))
        : null;
  }

  static @Nullable Diagnosis causeNotKnown(SourceFacts facts) {
    if (facts.holding().isEmpty()) {
      return null;
    }
    return facts.problem(
        Reason.LAG_OVER_BUDGET,
        "the watermark is beyond the "
            + Durations.show(facts.validated.latencyBudget())
            + " budget, and the cause is not known",
        facts.watermarkEvidence(),
        facts.source.origin() == WatermarkOrigin.UNKNOWN
            ? facts.remedies().measure()
            : facts
                .remedies()
                .ifBoundUnreachable()
                .orElse(
                    NextStep.of(
                        "ask again in a minute, and compare the watermarks of the partitions that explain shows")));
  }
}
