package dev.watermarkpolicy.policy;

import dev.watermarkpolicy.protocol.Durations;
import dev.watermarkpolicy.protocol.Setting;
import dev.watermarkpolicy.protocol.SourceSettings;
import dev.watermarkpolicy.report.Finding;
import dev.watermarkpolicy.report.Reason;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What makes a readable policy unsafe, or worth a warning. */
final class PolicyRules {
  private static final List<Function<ValidatedSpec, Stream<Finding>>> RULES =
      List.of(
          validated -> belowProducerLag(validated, Setting.IDLE_TIMEOUT),
          validated -> belowProducerLag(validated, Setting.QUIET_HOLD_BACK),
          PolicyRules::processingTime,
          PolicyRules::shadowedSource,
          PolicyRules::needsAgent,
          PolicyRules::unguardedIdleTimeout);

  private PolicyRules() {}

  static List<Finding> check(ValidatedSpec validated) {
    return RULES.stream().flatMap(rule -> rule.apply(validated)).toList();
  }

  private static Stream<Finding> belowProducerLag(ValidatedSpec validated, Setting setting) {
    String lag = Durations.show(validated.maxProducerLag());
    return validated.settings().asWritten().stream()
        .flatMap(
            source ->
                source
                    .duration(setting)
                    .filter(value -> value.compareTo(validated.maxProducerLag()) < 0)
                    .stream()
                    .map(
                        value ->
                            new Finding(
                                Reason.INVALID_POLICY,
                                source.fieldOf(setting),
                                "%s is below the maxProducerLag of %s, so a producer that is only late would lose records; use at least %s"
                                    .formatted(Durations.show(value), lag, lag))));
  }

  private static Stream<Finding> processingTime(ValidatedSpec validated) {
    return validated.settings().asWritten().stream()
        .filter(source -> source.processingTime() && validated.usesAgent())
        .map(
            source ->
                new Finding(
                    Reason.PROCESSING_TIME,
                    source.fieldOf(Setting.TIME),
                    "windows follow arrival time and never stall. You give up event time: a delayed"
                        + " record lands in a later window, a backlog lands in the current one, and a"
                        + " replay gives other results"));
  }

  private static Stream<Finding> shadowedSource(ValidatedSpec validated) {
    List<SourceSettings> overrides = validated.settings().overrides();
    return IntStream.range(0, overrides.size())
        .boxed()
        .flatMap(
            i ->
                overrides.subList(0, i).stream()
                    .filter(earlier -> covers(earlier, overrides.get(i)))
                    .limit(1)
                    .map(
                        earlier ->
                            new Finding(
                                Reason.SOURCE_SHADOWED,
                                overrides.get(i).field() + ".name",
                                "never applies, because "
                                    + earlier.field()
                                    + " matches first; move it above")));
  }

  // A ? stands for one character, so it does not cover a later *.
  private static boolean covers(SourceSettings earlier, SourceSettings later) {
    return earlier.example().equals(later.example())
        || (earlier.matches(later.example())
            && !(earlier.example().toString().contains("?")
                && later.example().toString().contains("*")));
  }

  private static Stream<Finding> needsAgent(ValidatedSpec validated) {
    return validated.undeliverable().stream()
        .map(
            field ->
                new Finding(
                    Reason.NEEDS_AGENT,
                    field,
                    "Flink has no key for this, so it needs delivery: Agent"));
  }

  private static Stream<Finding> unguardedIdleTimeout(ValidatedSpec validated) {
    return validated.usesAgent() || !validated.settings().defaults().has(Setting.IDLE_TIMEOUT)
        ? Stream.empty()
        : Stream.of(
            new Finding(
                Reason.UNGUARDED_IDLE_TIMEOUT,
                "spec.delivery",
                "Flink's own idle timeout reaches SQL only, and can drop records during a replay, from"
                    + " a lagging producer or after one dated in the future; delivery: Agent guards against all three"));
  }
}
