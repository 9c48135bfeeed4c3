package dev.watermarkpolicy.plan;

import dev.watermarkpolicy.api.TargetState;
import dev.watermarkpolicy.job.Observation;
import dev.watermarkpolicy.policy.Policy;
import dev.watermarkpolicy.policy.Terms;
import dev.watermarkpolicy.policy.Verdict;
import dev.watermarkpolicy.report.Finding;
import dev.watermarkpolicy.report.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What the winning policy does to a deployment, and where that leaves it. */
record Enforcement(Edit edit, Contest contest, Outcome outcome) {
  static Enforcement of(Policy policy, Claims claims, Facts facts) {
    Terms terms = policy.terms();
    if (terms == null || !policy.refusals().isEmpty()) {
      Outcome refused =
          Outcome.of(policy, facts.deployment(), policy.verdict(), refused(policy.refusals()));
      return keepLastAccepted(policy, claims, facts, refused);
    }
    Proposal proposal = Proposal.of(policy, terms, facts);
    Steps steps = new Steps(proposal, claims, facts, OwnKeys.inject(proposal, facts.deployment()));
    return steps
        .waitForFirstPoll()
        .or(steps::refuseOverBudget)
        .or(steps::yieldToOtherWriter)
        .orElseGet(steps::inject);
  }

  private static Enforcement keepLastAccepted(
      Policy policy, Claims claims, Facts facts, Outcome outcome) {
    Edit edit = OwnKeys.keepLastAccepted(claims, facts);
    Contest contest = Contest.over(policy, edit.ours(), facts);
    return new Enforcement(
        contest.stopped() ? Edit.none(facts.deployment()) : edit, contest, outcome);
  }

  private static List<Standing> refused(List<Finding> refusals) {
    return Standing.all(
        TargetState.UNKNOWN,
        refusals.stream()
            .map(
                f ->
                    new Finding(f.reason(), f.field(), f.message() + ". Nothing new is injected")));
  }

  /** Each step either ends the matter, or leaves it to the next. */
  private record Steps(Proposal proposal, Claims claims, Facts facts, Edit injection) {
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
              Contest.kept(facts),
              Outcome.pending(policy(), facts.deployment().name())));
    }

    Optional<Enforcement> refuseOverBudget() {
      if (!proposal.verdict().isOver() || injection.isEmpty()) {
        return Optional.empty();
      }
      List<Standing> standings = proposal.overridden();
      standings.addAll(refused(proposal.verdict().excesses()));
      Outcome outcome = Outcome.of(policy(), facts.deployment(), proposal.verdict(), standings);
      return Optional.of(keepLastAccepted(policy(), claims, facts, outcome.seeing(facts, null)));
    }

    Optional<Enforcement> yieldToOtherWriter() {
      Contest contest = Contest.over(policy(), proposal.live(), facts);
      if (!contest.stopped() || injection.isEmpty()) {
        return Optional.empty();
      }
      Verdict unknown = Verdict.unknown("the policy's settings are not in the spec");
      return Optional.of(
          new Enforcement(
              Edit.none(facts.deployment()),
              contest,
              Outcome.of(policy(), facts.deployment(), unknown, List.of(Contest.standing()))));
    }

    Enforcement inject() {
      Confirmation confirmation =
          injection.liveKeys().isEmpty()
              ? null
              : new Confirmation(facts, facts.agentKeys(injection.ours()));
      List<Standing> confirmed =
          new ArrayList<>(
              confirmation == null
                  ? List.of(NativeKeys.standing(proposal.terms(), facts))
                  : confirmation.standings());
      boolean needsAgent =
          confirmed.removeIf(standing -> standing.state() == TargetState.AWAITING_RESTART);
      Optional<RestartGate> gate =
          isPending() ? Optional.empty() : RestartGate.of(proposal, injection, needsAgent, facts);

      List<Standing> standings = proposal.overridden();
      standings.addAll(limits());
      gate.map(RestartGate::standing)
          .or(() -> NativeKeys.intervalNotInForce(proposal.terms(), facts))
          .ifPresent(standings::add);
      standings.addAll(confirmed);
      // A restart that can't make the job work is not worth its risk.
      boolean futile =
          proposal.verdict().isOver()
              || (confirmation == null && confirmed.get(0).state() == TargetState.UNSUPPORTED);
      standings.removeIf(
          standing -> futile && standing.finding().reason() == Reason.RESTART_QUEUED);
      return new Enforcement(
          injection,
          Contest.over(policy(), proposal.live(), facts),
          Outcome.of(policy(), facts.deployment(), proposal.verdict(), standings)
              .seeing(facts, confirmation)
              .holding(
                  injection, gate.filter(open -> !futile).map(RestartGate::restart).orElse(null)));
    }

    /** What the settings in the spec will not achieve. */
    private List<Standing> limits() {
      List<Standing> limits =
          Standing.all(TargetState.UNKNOWN, proposal.verdict().excesses().stream());
      limits.addAll(
          Standing.all(
              TargetState.UNSUPPORTED,
              Stream.concat(
                  policy().findings().stream()
                      .filter(finding -> finding.reason() == Reason.NEEDS_AGENT),
                  proposal.terms().filtersHeartbeats()
                      ? Filtering.beforeAssigners(facts)
                      : Stream.empty())));
      return limits;
    }

    private boolean isPending() {
      return facts.observation() instanceof Observation.Pending;
    }
  }
}
