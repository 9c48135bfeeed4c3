package dev.watermarkpolicy.plan;

import dev.watermarkpolicy.api.TargetState;
import dev.watermarkpolicy.job.Observation;
import dev.watermarkpolicy.job.StoredState;
import dev.watermarkpolicy.job.Trial;
import dev.watermarkpolicy.plan.confirmation.Confirmation;
import dev.watermarkpolicy.plan.confirmation.HeartbeatFiltering;
import dev.watermarkpolicy.plan.facts.Facts;
import dev.watermarkpolicy.plan.facts.MatchingPolicies;
import dev.watermarkpolicy.plan.facts.Proposal;
import dev.watermarkpolicy.plan.facts.TargetFinding;
import dev.watermarkpolicy.plan.keys.Edit;
import dev.watermarkpolicy.plan.keys.NativeKeys;
import dev.watermarkpolicy.plan.keys.OverwriteDetector;
import dev.watermarkpolicy.plan.keys.OwnKeys;
import dev.watermarkpolicy.plan.outcome.Outcome;
import dev.watermarkpolicy.plan.restarts.RestartDecision;
import dev.watermarkpolicy.policy.BudgetVerdict;
import dev.watermarkpolicy.policy.Inheritance;
import dev.watermarkpolicy.policy.Policy;
import dev.watermarkpolicy.policy.ValidatedSpec;
import dev.watermarkpolicy.report.Finding;
import dev.watermarkpolicy.report.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the winning policy does to a deployment, and where that leaves it. */
record Enforcement(
    Edit edit, OverwriteDetector overwrites, Outcome outcome, @Nullable Accepted accepted) {
  /** What is to be remembered of settings that are injected. */
  record Accepted(List<Trial> trials, StoredState.Inherited inherited) {}

  /** Where nothing new is injected, what is stored stays. */
  Enforcement(Edit edit, OverwriteDetector overwrites, Outcome outcome) {
    this(edit, overwrites, outcome, null);
  }

  static Enforcement of(Policy policy, MatchingPolicies claims, Facts facts) {
    ValidatedSpec validated = policy.validated();
    if (validated == null || !policy.refusals().isEmpty()) {
      Outcome refused =
          Outcome.of(policy, facts.deployment(), policy.verdict(), refused(policy.refusals()));
      return keepLastAccepted(policy, claims, facts, refused);
    }
    Proposal proposal = Proposal.of(policy, validated, facts);
    Steps steps = new Steps(proposal, claims, facts, OwnKeys.inject(proposal, facts.deployment()));
    return steps
        .waitForFirstPoll()
        .or(steps::refuseOverBudget)
        .or(steps::yieldToOtherWriter)
        .orElseGet(steps::inject);
  }

  private static Enforcement keepLastAccepted(
      Policy policy, MatchingPolicies claims, Facts facts, Outcome outcome) {
    Optional<Proposal> own = withoutDefaults(policy, facts);
    if (own.isPresent()) {
      return new Enforcement(
          OwnKeys.inject(own.get(), facts.deployment()),
          OverwriteDetector.kept(facts),
          outcome,
          new Accepted(own.get().trials().trials(), StoredState.Inherited.NOTHING));
    }
    Edit edit = OwnKeys.keepLastAccepted(claims, facts);
    OverwriteDetector overwrites = OverwriteDetector.over(policy, edit.ours(), facts);
    return new Enforcement(
        overwrites.stopped() ? Edit.none(facts.deployment()) : edit, overwrites, outcome);
  }

  /**
   * A policy that was accepted only with a cluster policy's defaults keeps its own fields when that
   * one goes.
   */
  private static Optional<Proposal> withoutDefaults(Policy policy, Facts facts) {
    StoredState.Inherited inherited = facts.stored().inherited();
    boolean gone =
        inherited.by().equals(policy.edition())
            && facts.policies().stream()
                .noneMatch(
                    other ->
                        other.name().equals(inherited.from())
                            && !other.audit()
                            && (other.scope().selects(facts.deployment().labels())
                                || !other.scope().readable()));
    return gone
        ? policy.ownValues().map(values -> Proposal.of(policy, values, facts))
        : Optional.empty();
  }

  private static List<TargetFinding> refused(List<Finding> refusals) {
    return TargetFinding.all(
        TargetState.UNKNOWN,
        refusals.stream()
            .map(
                f ->
                    new Finding(f.reason(), f.field(), f.message() + ". Nothing new is injected")));
  }

  /** Each step either ends the matter, or leaves it to the next. */
  private record Steps(Proposal proposal, MatchingPolicies claims, Facts facts, Edit injection) {
    Policy policy() {
      return proposal.policy();
    }

    /** What the job says in a moment may put new settings over the budget. */
    Optional<Enforcement> waitForFirstPoll() {
      boolean changesKeys = !injection.isEmpty() && !facts.deployment().policy().isEmpty();
      boolean inDoubt =
          changesKeys || proposal.verdict().isUnknown() || proposal.verdict().isOver();
      if (!isPending() || !inDoubt) {
        return Optional.empty();
      }
      return Optional.of(
          new Enforcement(
              OwnKeys.restore(claims, facts).orElse(Edit.none(facts.deployment())),
              OverwriteDetector.kept(facts),
              Outcome.pending(policy(), facts.deployment())));
    }

    Optional<Enforcement> refuseOverBudget() {
      if (!proposal.verdict().isOver() || injection.isEmpty()) {
        return Optional.empty();
      }
      List<TargetFinding> targetFindings = proposal.overridden();
      targetFindings.addAll(refused(proposal.verdict().excesses()));
      Outcome outcome =
          Outcome.of(policy(), facts.deployment(), proposal.verdict(), targetFindings);
      return Optional.of(keepLastAccepted(policy(), claims, facts, outcome.seeing(facts, null)));
    }

    Optional<Enforcement> yieldToOtherWriter() {
      OverwriteDetector overwrites = OverwriteDetector.over(policy(), proposal.live(), facts);
      if (!overwrites.stopped() || injection.isEmpty()) {
        return Optional.empty();
      }
      BudgetVerdict unknown = BudgetVerdict.unknown("the policy's settings are not in the spec");
      return Optional.of(
          new Enforcement(
              Edit.none(facts.deployment()),
              overwrites,
              Outcome.of(
                  policy(),
                  facts.deployment(),
                  unknown,
                  List.of(OverwriteDetector.targetFinding()))));
    }

    Enforcement inject() {
      Confirmation confirmation =
          injection.liveKeys().isEmpty()
              ? null
              : new Confirmation(facts, facts.agentKeys(injection.ours()));
      List<TargetFinding> confirmed =
          new ArrayList<>(
              confirmation == null
                  ? List.of(NativeKeys.targetFinding(proposal.validated(), facts))
                  : confirmation.findings());
      boolean needsAgent =
          confirmed.removeIf(
              targetFinding -> targetFinding.state() == TargetState.AWAITING_RESTART);
      Optional<RestartDecision> restart =
          isPending()
              ? Optional.empty()
              : RestartDecision.of(proposal, injection, needsAgent, facts);

      List<TargetFinding> targetFindings = proposal.overridden();
      targetFindings.addAll(limits());
      restart
          .map(RestartDecision::targetFinding)
          .or(() -> NativeKeys.intervalNotInForce(proposal.validated(), facts))
          .ifPresent(targetFindings::add);
      targetFindings.addAll(confirmed);
      targetFindings.addAll(proposal.trials().findings());
      // A restart that can't make the job work is not worth its risk.
      boolean futile =
          proposal.verdict().isOver()
              || (confirmation == null && confirmed.get(0).state() == TargetState.UNSUPPORTED);
      targetFindings.removeIf(
          targetFinding -> futile && targetFinding.finding().reason() == Reason.RESTART_QUEUED);
      return new Enforcement(
          injection,
          OverwriteDetector.over(policy(), proposal.live(), facts),
          Outcome.of(policy(), facts.deployment(), proposal.inForce(), targetFindings)
              .seeing(facts, confirmation)
              .holding(
                  injection,
                  restart.filter(open -> !futile).map(RestartDecision::restart).orElse(null)),
          new Accepted(proposal.trials().trials(), inherited()));
    }

    private StoredState.Inherited inherited() {
      Inheritance from = policy().inheritance();
      return from == null
          ? StoredState.Inherited.NOTHING
          : new StoredState.Inherited(from.parent(), policy().edition());
    }

    /** What the settings in the spec will not achieve. */
    private List<TargetFinding> limits() {
      List<TargetFinding> limits =
          TargetFinding.all(TargetState.UNKNOWN, proposal.verdict().excesses().stream());
      limits.addAll(
          TargetFinding.all(
              TargetState.UNSUPPORTED,
              Stream.concat(
                  policy().findings().stream()
                      .filter(finding -> finding.reason() == Reason.NEEDS_AGENT),
                  proposal.validated().filtersHeartbeats()
                      ? HeartbeatFiltering.beforeAssigners(facts)
                      : Stream.empty())));
      return limits;
    }

    private boolean isPending() {
      return facts.observation() instanceof Observation.Pending;
    }
  }
}
