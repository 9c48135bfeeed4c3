package dev.watermarkpolicy.plan.status;

import static java.util.stream.Collectors.joining;

import dev.watermarkpolicy.api.PolicyStatus;
import dev.watermarkpolicy.api.TargetState;
import dev.watermarkpolicy.api.TargetStatus;
import dev.watermarkpolicy.plan.outcome.Outcome;
import dev.watermarkpolicy.policy.BudgetVerdict;
import dev.watermarkpolicy.policy.Policy;
import dev.watermarkpolicy.protocol.Settings;
import dev.watermarkpolicy.protocol.SourceId;
import dev.watermarkpolicy.report.Finding;
import dev.watermarkpolicy.report.Reason;
import dev.watermarkpolicy.report.Text;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Settles all of a policy's conditions in one step, from the outcomes of its targets. */
public final class Conditions {
  static final String EFFECTIVE = "Effective";
  static final String HEALTHY = "Healthy";
  static final String HEARTBEAT_READY = "HeartbeatReady";

  private static final String TRUE = "True";
  private static final String FALSE = "False";
  private static final String UNKNOWN = "Unknown";
  private static final int MESSAGE_BYTES = 2048;

  private Conditions() {}

  private record Judged(String status, Reason reason, String message) {}

  /** The conditions, where {@code outcomes} has problems first. */
  static List<PolicyStatus.Condition> of(
      Policy policy,
      List<Outcome> outcomes,
      HealthSummary.Judgement health,
      @Nullable Finding heartbeats,
      PolicyStatus before,
      Instant now) {
    Judged accepted = accepted(policy);
    Judged withinBudget = withinBudget(verdict(policy, outcomes));
    Judged effective = effective(policy, outcomes, accepted);
    Judged healthy = healthy(health);
    Map<String, Judged> all = new LinkedHashMap<>();
    all.put("Accepted", accepted);
    all.put("WithinBudget", withinBudget);
    all.put(EFFECTIVE, effective);
    all.put(HEALTHY, healthy);
    if (heartbeats != null) {
      all.put(HEARTBEAT_READY, heartbeatReady(heartbeats, policy, before));
    }
    all.put("Ready", ready(policy, accepted, outcomes));
    // kstatus reads this as failed, where Ready=False alone is still in progress.
    if (accepted.status.equals(FALSE)) {
      all.put("Stalled", new Judged(TRUE, accepted.reason, accepted.message));
    }
    String time = Instant.ofEpochSecond(now.getEpochSecond()).toString();
    return all.entrySet().stream()
        .map(
            e ->
                new PolicyStatus.Condition(
                    e.getKey(),
                    e.getValue().status,
                    e.getValue().reason.label(),
                    Text.clip(e.getValue().message, MESSAGE_BYTES),
                    policy.generation(),
                    before
                        .condition(e.getKey())
                        .filter(c -> c.status().equals(e.getValue().status))
                        .map(PolicyStatus.Condition::lastTransitionTime)
                        .orElse(time)))
        .toList();
  }

  /** The policy's own verdict, until there are jobs whose settings it decides. */
  public static BudgetVerdict verdict(Policy policy, List<Outcome> outcomes) {
    List<BudgetVerdict> verdicts =
        outcomes.stream()
            .filter(
                o ->
                    !o.has(Reason.CONFLICTED)
                        && !o.has(Reason.SUPERSEDED)
                        && !o.has(Reason.TARGET_NOT_FOUND))
            .map(o -> o.verdict().about(o.status().name()))
            .toList();
    return verdicts.isEmpty() || !policy.refusals().isEmpty()
        ? policy.verdict()
        : BudgetVerdict.worst(verdicts);
  }

  private static Judged accepted(Policy policy) {
    List<Finding> refusals = policy.refusals();
    return refusals.isEmpty()
        ? new Judged(TRUE, Reason.POLICY_ACCEPTED, "the policy is valid")
        : new Judged(
            FALSE,
            refusals.get(0).reason(),
            refusals.stream().map(Finding::text).collect(joining(". ")));
  }

  private static Judged withinBudget(BudgetVerdict verdict) {
    return new Judged(
        verdict.isOver() ? FALSE : verdict.isUnknown() ? UNKNOWN : TRUE,
        verdict.reason(),
        verdict.message());
  }

  private static Judged effective(Policy policy, List<Outcome> outcomes, Judged accepted) {
    if (accepted.status.equals(FALSE)) {
      return new Judged(
          FALSE,
          accepted.reason,
          "the policy is refused, so its targets keep their last accepted settings");
    }
    if (outcomes.isEmpty()) {
      return new Judged(
          FALSE,
          Reason.TARGET_NOT_FOUND,
          "spec.selector matches no FlinkDeployment"
              + (policy.isCluster() ? "" : " in this namespace"));
    }
    Outcome worst = outcomes.get(0);
    TargetStatus target = worst.status();
    Reason reason = worst.findings().get(0).reason();
    if (target.state() == TargetState.SUPERSEDED) {
      return new Judged(
          TRUE, Reason.SUPERSEDED, "other policies decide the settings of all its targets");
    }
    if (target.state() != TargetState.EFFECTIVE) {
      boolean unknown =
          (target.state() == TargetState.UNKNOWN || target.state() == TargetState.INJECTED)
              && !Set.of(Reason.TARGET_NOT_FOUND, Reason.AUDIT_ONLY, Reason.BUDGET_EXCEEDED)
                  .contains(reason);
      return new Judged(unknown ? UNKNOWN : FALSE, reason, target.name() + ": " + target.message());
    }
    return unmatchedSources(policy, outcomes)
        .orElse(
            new Judged(TRUE, Reason.EFFECTIVE, "every target's running job confirms its settings"));
  }

  /**
   * An override that matches no source of any job is most likely mistyped, unless it is a default
   * for many.
   */
  private static Optional<Judged> unmatchedSources(Policy policy, List<Outcome> outcomes) {
    Set<SourceId> sources = new HashSet<>();
    outcomes.forEach(outcome -> sources.addAll(outcome.sources()));
    List<String> unmatched =
        Stream.ofNullable(policy.validated())
            .flatMap(validated -> validated.settings().overrides().stream())
            .filter(
                override -> !policy.isCluster() && sources.stream().noneMatch(override::matches))
            .map(
                override ->
                    override.field()
                        + "."
                        + (override.topic() == null ? Settings.NAME : Settings.TOPIC))
            .filter(field -> policy.originOf(field).equals(policy.name()))
            .toList();
    return unmatched.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Judged(
                FALSE,
                Reason.SOURCE_NOT_FOUND,
                Text.some(unmatched)
                    + " matches none of the sources: "
                    + Text.some(sources.stream().map(SourceId::toString).sorted().toList())));
  }

  private static Judged healthy(HealthSummary.Judgement health) {
    Boolean healthy = health.healthy();
    return new Judged(
        healthy == null ? UNKNOWN : healthy ? TRUE : FALSE,
        health.finding().reason(),
        health.finding().message());
  }

  private static Judged heartbeatReady(Finding state, Policy policy, PolicyStatus before) {
    Reason reason = state.reason();
    boolean unknown = reason == Reason.PENDING || reason == Reason.PRODUCER_STARTING;
    // While an answer is on its way the last one stands, or each restart of ours would be news.
    return before
        .condition(HEARTBEAT_READY)
        .filter(
            last -> reason == Reason.PENDING && last.observedGeneration() == policy.generation())
        .flatMap(
            last ->
                Reason.labelled(last.reason())
                    .map(known -> new Judged(last.status(), known, last.message())))
        .orElse(
            new Judged(
                reason == Reason.HEARTBEATS_RUNNING ? TRUE : unknown ? UNKNOWN : FALSE,
                reason,
                state.message()));
  }

  /**
   * What the jobs then do is left out, because Helm and Flux fail or roll back a release that is
   * not ready.
   */
  private static Judged ready(Policy policy, Judged accepted, List<Outcome> outcomes) {
    if (accepted.status.equals(FALSE)) {
      return accepted;
    }
    if (policy.audit()) {
      return new Judged(
          TRUE, Reason.AUDIT_ONLY, "the policy is accepted, and has nothing to write");
    }
    return outcomes.stream()
        .flatMap(
            outcome ->
                outcome.unwritten().stream()
                    .map(
                        why ->
                            new Judged(
                                why.reason() == Reason.PENDING ? UNKNOWN : FALSE,
                                why.reason(),
                                outcome.status().name() + ": " + why.text())))
        .min(Comparator.comparing(Judged::status))
        .orElse(
            outcomes.stream().anyMatch(Outcome::injected)
                ? new Judged(
                    TRUE,
                    Reason.SETTINGS_INJECTED,
                    "the policy is accepted, and its settings are written")
                : new Judged(
                    TRUE,
                    Reason.POLICY_ACCEPTED,
                    "the policy is accepted, and has no job to write to"));
  }
}
