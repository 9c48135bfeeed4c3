package dev.watermarkpolicy.plan;

import dev.watermarkpolicy.api.TargetState;
import dev.watermarkpolicy.job.Configuration;
import dev.watermarkpolicy.job.Deployment;
import dev.watermarkpolicy.job.Mirror;
import dev.watermarkpolicy.job.Observation;
import dev.watermarkpolicy.policy.Policy;
import dev.watermarkpolicy.policy.Terms;
import dev.watermarkpolicy.policy.Verdict;
import dev.watermarkpolicy.report.Finding;
import dev.watermarkpolicy.report.Reason;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Plans one deployment. The reconciler, admission and the command line all come here. */
public final class Planner {
  private Planner() {}

  public static Plan plan(Facts facts) {
    Deployment deployment = facts.deployment();
    Claims claims = Claims.on(deployment, facts.policies());
    Map<String, Outcome> outcomes = new HashMap<>();
    Finding obstacle = deployment.obstacle();
    if (obstacle != null) {
      Standing unsupported = new Standing(TargetState.UNSUPPORTED, obstacle);
      claims
          .all()
          .forEach(
              p ->
                  outcomes.put(
                      p.name(),
                      Outcome.of(
                          p, deployment, Verdict.unknown(obstacle.text()), List.of(unsupported))));
      Edit none = Edit.none(deployment);
      return new Plan(none, Notices.of(facts, claims, none, outcomes).fresh(), null, outcomes);
    }
    claims.auditing().forEach(policy -> outcomes.put(policy.name(), audit(policy, facts)));
    claims.enforcing().stream()
        .skip(1)
        .forEach(loser -> outcomes.put(loser.name(), lost(loser, claims, deployment)));
    Optional<Policy> winner = claims.winner();
    Optional<Enforcement> enforcement = winner.map(policy -> Enforcement.of(policy, claims, facts));
    enforcement.ifPresent(e -> outcomes.put(winner.orElseThrow().name(), e.outcome()));

    Edit edit = enforcement.map(Enforcement::edit).orElseGet(() -> OwnKeys.withdraw(deployment));
    Filtering filtering = Filtering.of(facts, facts.agentKeys(edit.ours()));
    outcomes.replaceAll((policy, outcome) -> outcome.with(filtering));
    Notices notices = Notices.of(facts, claims, edit, outcomes);
    boolean mirrored =
        facts.mirror() != null
            || !edit.ours().isEmpty()
            || !edit.liveKeys().isEmpty()
            || enforcement.filter(e -> e.outcome().restart() != null).isPresent();
    Mirror mirror =
        mirrored
            ? Mirroring.of(
                facts, edit, enforcement.map(Enforcement::contest).orElse(Contest.NONE), notices)
            : null;
    return new Plan(edit, notices.fresh(), mirror, Map.copyOf(outcomes));
  }

  /** Whether the deployment's JobManager has anything to tell us. */
  public static boolean worthAsking(Deployment deployment, Collection<Policy> policies) {
    Configuration configuration = deployment.configuration();
    return deployment.lifecycle().jobManagerReady()
        && deployment.obstacle() == null
        && (!Claims.on(deployment, policies).all().isEmpty()
            || !configuration.liveKeysWith(configuration.ours()).isEmpty());
  }

  private static Outcome lost(Policy loser, Claims claims, Deployment deployment) {
    Standing conflicted = new Standing(TargetState.CONFLICTED, claims.conflict(loser, deployment));
    return Outcome.of(
        loser,
        deployment,
        Verdict.unknown("another policy decides its settings"),
        List.of(conflicted));
  }

  private static Outcome audit(Policy policy, Facts facts) {
    if (facts.observation() instanceof Observation.Pending) {
      return Outcome.pending(policy, facts.deployment().name());
    }
    List<Standing> standings = new ArrayList<>();
    standings.add(
        new Standing(
            TargetState.UNKNOWN, Reason.AUDIT_ONLY, "mode is Audit, so nothing is applied"));
    Terms terms = policy.terms();
    if (terms == null) {
      return Outcome.of(policy, facts.deployment(), policy.verdict(), standings);
    }
    Proposal proposal = Proposal.of(policy, terms, facts);
    standings.addAll(proposal.overridden());
    standings.addAll(Standing.all(TargetState.UNKNOWN, proposal.verdict().excesses().stream()));
    return Outcome.of(policy, facts.deployment(), proposal.verdict(), standings)
        .seeing(facts, null);
  }
}
