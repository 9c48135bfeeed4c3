package dev.watermarkpolicy.plan.status;

import dev.watermarkpolicy.api.DiagnosisStatus;
import dev.watermarkpolicy.api.PolicyStatus;
import dev.watermarkpolicy.api.RecommendationStatus;
import dev.watermarkpolicy.health.Diagnosis;
import dev.watermarkpolicy.health.Health;
import dev.watermarkpolicy.plan.outcome.Outcome;
import dev.watermarkpolicy.policy.Policy;
import dev.watermarkpolicy.policy.ValidatedSpec;
import dev.watermarkpolicy.protocol.Durations;
import dev.watermarkpolicy.report.Finding;
import dev.watermarkpolicy.report.Reason;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The health of all of a policy's targets, as its status and Events give it. */
final class HealthSummary {

  private final Policy policy;
  private final PolicyStatus before;
  private final List<Entry> entries = new ArrayList<>();
  private final List<RecommendationStatus> recommendations = new ArrayList<>();
  private final Set<String> examined = new HashSet<>();
  private boolean settled = true;

  private record Entry(String target, Diagnosis diagnosis) {}

  /** The Healthy condition; {@code healthy} is absent where that is unknown. */
  record Judgement(@Nullable Boolean healthy, Finding finding) {}

  HealthSummary(Policy policy, Collection<Outcome> outcomes, PolicyStatus before) {
    this.policy = policy;
    this.before = before;
    for (Outcome outcome : outcomes) {
      String target = outcome.status().name();
      if (policy.validated() != null && !outcome.has(Reason.TARGET_NOT_FOUND)) {
        Health health = outcome.health().settled() ? outcome.health() : Health.read(before, target);
        settled &= health.settled();
        examined.add(target);
        health.diagnoses().forEach(diagnosis -> entries.add(new Entry(target, diagnosis)));
        health.recommendations().forEach(advice -> recommendations.add(advice.status(target)));
      }
    }
    entries.sort(
        Comparator.comparing(Entry::diagnosis, Diagnosis.GRAVEST_FIRST)
            .thenComparing(Entry::target));
    recommendations.sort(
        Comparator.comparing((RecommendationStatus r) -> r.outOfOrderness() == null)
            .thenComparing(RecommendationStatus::target));
  }

  List<DiagnosisStatus> diagnoses() {
    return entries.stream()
        .limit(StatusPlan.SHOWN)
        .map(entry -> entry.diagnosis.status(entry.target))
        .toList();
  }

  List<RecommendationStatus> recommendations() {
    return recommendations.stream().limit(StatusPlan.SHOWN).toList();
  }

  Judgement judgement() {
    if (!entries.isEmpty()) {
      Entry worst = entries.get(0);
      Diagnosis diagnosis = worst.diagnosis;
      if (diagnosis.problem() || diagnosis.leavesUnknown()) {
        return new Judgement(
            diagnosis.problem() ? false : null,
            new Finding(diagnosis.reason(), worst.target + ": " + diagnosis.text()));
      }
    }
    ValidatedSpec validated = policy.validated();
    boolean wasHealthy =
        before.condition(Conditions.HEALTHY).filter(c -> c.status().equals("True")).isPresent();
    if (validated == null || examined.isEmpty() || (!settled && !wasHealthy)) {
      return new Judgement(
          null,
          new Finding(
              Reason.NOT_MEASURED,
              validated == null
                  ? "the policy can't be read"
                  : examined.isEmpty()
                      ? "there is no job to measure"
                      : "the first measurements are being taken"));
    }
    return new Judgement(
        true,
        new Finding(
            Reason.HEALTHY,
            "every target's watermark is within "
                + Durations.show(validated.latencyBudget())
                + " of the clock, and its late records are within "
                + validated.lossBudget()));
  }

  int unhealthy() {
    return (int)
        entries.stream()
            .filter(entry -> entry.diagnosis.problem())
            .map(Entry::target)
            .distinct()
            .count();
  }

  /** How many entries each list of the status would have, by its name. */
  Map<String, Integer> totals() {
    return Map.of("diagnoses", entries.size(), "recommendations", recommendations.size());
  }

  /**
   * The problems that have started or ended since the last status, as far as its list shows them.
   */
  Stream<Finding> news() {
    Map<String, List<Diagnosis>> now =
        entries.stream()
            .collect(
                Collectors.groupingBy(
                    Entry::target, Collectors.mapping(Entry::diagnosis, Collectors.toList())));
    return Stream.concat(
            diagnoses().stream(), Stream.ofNullable(before.diagnoses()).flatMap(List::stream))
        .map(DiagnosisStatus::target)
        .filter(examined::contains)
        .distinct()
        .flatMap(
            target ->
                HealthNews.between(
                        Health.read(before, target).diagnoses(),
                        now.getOrDefault(target, List.of()))
                    .stream()
                    .map(finding -> new Finding(finding.reason(), target + ": " + finding.text())));
  }
}
