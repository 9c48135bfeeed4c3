package dev.watermarkpolicy.plan.status;

import dev.watermarkpolicy.api.Json;
import dev.watermarkpolicy.api.PolicyStatus;
import dev.watermarkpolicy.api.TargetState;
import dev.watermarkpolicy.plan.outcome.Outcome;
import dev.watermarkpolicy.plan.outcome.PlannedEvent;
import dev.watermarkpolicy.plan.restarts.RestartQueue;
import dev.watermarkpolicy.policy.Policy;
import dev.watermarkpolicy.protocol.Digest;
import dev.watermarkpolicy.report.Finding;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A policy's next status, and the Events that the change from its last one calls for.
 *
 * @param onTargets the Events for FlinkDeployments, by their name
 */
public record StatusPlan(
    PolicyStatus status, List<PlannedEvent> events, Map<String, List<PlannedEvent>> onTargets) {
  private static final int TARGETS_SHOWN = 50;
  private static final int HEALTH_EVENTS = 10;

  public static StatusPlan of(
      Policy policy,
      PolicyStatus before,
      Collection<Outcome> targets,
      RestartQueue turn,
      @Nullable Finding heartbeats,
      Instant now) {
    List<Outcome> outcomes =
        targets.stream()
            .sorted(
                Comparator.<Outcome, TargetState>comparing(o -> o.status().state())
                    .thenComparing(o -> !o.findings().get(0).reason().isProblem())
                    .thenComparing(o -> o.status().name()))
            .toList();
    Map<String, Integer> counts = new TreeMap<>();
    outcomes.forEach(outcome -> counts.merge(outcome.status().state().label(), 1, Integer::sum));
    List<Outcome> shown = outcomes.stream().limit(TARGETS_SHOWN).toList();
    HealthSummary health = new HealthSummary(policy, outcomes, before);
    PolicyStatus status =
        new PolicyStatus(
            policy.generation(),
            Conditions.of(policy, outcomes, health.judgement(), heartbeats, before, now),
            Conditions.verdict(policy, outcomes).shownWait(),
            counts.getOrDefault(TargetState.EFFECTIVE.label(), 0) + "/" + outcomes.size(),
            counts,
            shown.stream().map(Outcome::status).toList(),
            health.diagnoses(),
            health.recommendations(),
            turn.claim());
    String occasion = policy.edition() + Digest.of(Json.write(before));
    List<Finding> news = new ArrayList<>();
    Map<String, List<PlannedEvent>> onTargets = new TreeMap<>();
    health
        .news()
        .forEach(
            (target, findings) -> {
              findings.forEach(f -> news.add(new Finding(f.reason(), target + ": " + f.text())));
              onTargets.put(
                  target,
                  findings.stream()
                      .map(
                          f ->
                              new PlannedEvent(
                                  new Finding(
                                      f.reason(), "policy " + policy.name() + ": " + f.text()),
                                  occasion))
                      .toList());
            });
    return new StatusPlan(
        status,
        Stream.of(
                PolicyEvents.of(policy, before, status, shown),
                news.stream().limit(HEALTH_EVENTS),
                Stream.ofNullable(turn.finding()))
            .flatMap(findings -> findings)
            .map(finding -> new PlannedEvent(finding, occasion))
            .toList(),
        onTargets);
  }
}
