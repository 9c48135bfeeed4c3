package dev.watermarkpolicy.health;

import dev.watermarkpolicy.policy.Share;
import dev.watermarkpolicy.policy.ValidatedSpec;
import dev.watermarkpolicy.sample.Sample;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One job, held against one policy's budgets at one moment.
 *
 * @param lag how long a window that ends now would wait, if that is known
 */
public record Diagnoser(
    List<SourceFacts> sources, @Nullable Long lag, Loss loss, List<Diagnosis> diagnoses) {

  /** Each of these makes the rest moot. */
  private static final List<Rule> OVERRIDING =
      List.of(
          SilenceRules::lagUnknown,
          TimestampRules::recordsInFuture,
          TimestampRules::watermarkNearEpoch,
          SilenceRules::noWatermark);

  /** All of these that hold are told. */
  private static final List<Rule> CAUSES =
      List.of(
          SilenceRules::spareSubtasks,
          SilenceRules::partitionSilent,
          SilenceRules::allPartitionsQuiet,
          TimestampRules::boundTooLarge);

  /** The first of these, for a lag that has no other cause. */
  private static final List<Rule> LAST_RESORTS =
      List.of(LagRules::catchingUp, LagRules::lagOverBudget);

  /** These hold or not, whatever the lag. */
  private static final List<Rule> BESIDES =
      List.of(
          TimestampRules::watermarkInFuture,
          TimestampRules::timeZoneOffset,
          SilenceRules::topicDeleted);

  private interface Rule extends Function<SourceFacts, Optional<Diagnosis>> {}

  /**
   * Runs the rules.
   *
   * @param lossy whether LateRecordsDropped stands from earlier polls
   */
  public static Diagnoser of(SamplePair pair, ValidatedSpec validated, boolean lossy) {
    Sample now = pair.now();
    WaitingOperators waiting = new WaitingOperators(pair, validated);
    List<Diagnosis> found = new ArrayList<>();
    String unmeasured = WaitingOperators.whyUnmeasurable(now);
    if (unmeasured != null) {
      found.add(Diagnosis.notMeasured(now.name(), unmeasured));
      waiting.cases().forEach(c -> SilenceRules.lagUnknown(c).ifPresent(found::add));
      return new Diagnoser(waiting.cases(), null, Loss.of(pair), List.copyOf(found));
    }
    for (SourceFacts c : waiting.cases()) {
      apply(OVERRIDING, c)
          .findFirst()
          .map(List::of)
          .or(() -> Optional.of(apply(CAUSES, c).toList()).filter(causes -> !causes.isEmpty()))
          .orElseGet(() -> apply(LAST_RESORTS, c).limit(1).toList())
          .forEach(found::add);
      apply(BESIDES, c).forEach(found::add);
    }
    waiting
        .unexplained()
        .ifPresent(stage -> found.add(LagRules.queued(pair, stage, waiting.lag(stage))));
    if (waiting.isStarting()) {
      found.add(
          Diagnosis.notMeasured(now.name(), "the job has just started, and has no watermark yet"));
    }
    Loss loss = Loss.of(pair);
    Share budget = validated.lossBudget();
    if (budget != null) {
      loss.lateRecordsDropped(now.name(), budget, lossy)
          .or(() -> loss.notMeasurable(now.name()))
          .ifPresent(found::add);
    }
    found.sort(Diagnosis.GRAVEST_FIRST);
    return new Diagnoser(waiting.cases(), waiting.longest(), loss, List.copyOf(found));
  }

  private static Stream<Diagnosis> apply(List<Rule> rules, SourceFacts c) {
    return rules.stream().flatMap(rule -> rule.apply(c).stream());
  }
}
