package dev.watermarkpolicy.plan;

import dev.watermarkpolicy.api.Json;
import dev.watermarkpolicy.api.PolicyStatus;
import dev.watermarkpolicy.api.TargetState;
import dev.watermarkpolicy.policy.Policy;
import dev.watermarkpolicy.report.Finding;
import dev.watermarkpolicy.report.Text;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A policy's next status, and the Events that the change from its last one calls for. */
public record StatusPlan(PolicyStatus status, List<Notice> notices) {
  private static final int TARGETS_SHOWN = 50;

  public static StatusPlan of(
      Policy policy,
      PolicyStatus before,
      Collection<Outcome> targets,
      RestartTurn turn,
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
    PolicyStatus status =
        new PolicyStatus(
            policy.generation(),
            Conditions.of(policy, outcomes, heartbeats, before, now),
            Conditions.verdict(policy, outcomes).shownWait(),
            counts.getOrDefault(TargetState.EFFECTIVE.label(), 0) + "/" + outcomes.size(),
            counts,
            shown.stream().map(Outcome::status).toList(),
            turn.claim());
    String occasion = policy.edition() + Text.digest(Json.write(before));
    return new StatusPlan(
        status,
        Stream.concat(
                PolicyNotices.of(policy, before, status, shown), Stream.ofNullable(turn.finding()))
            .map(finding -> new Notice(finding, occasion))
            .toList());
  }
}
