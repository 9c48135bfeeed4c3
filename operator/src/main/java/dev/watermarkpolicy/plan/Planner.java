package dev.watermarkpolicy.plan;

import dev.watermarkpolicy.api.TargetState;
import dev.watermarkpolicy.job.FlinkConfiguration;
import dev.watermarkpolicy.job.FlinkDeployment;
import dev.watermarkpolicy.job.Observation;
import dev.watermarkpolicy.job.SettingsConfigMap;
import dev.watermarkpolicy.plan.confirmation.HeartbeatFiltering;
import dev.watermarkpolicy.plan.facts.Facts;
import dev.watermarkpolicy.plan.facts.MatchingPolicies;
import dev.watermarkpolicy.plan.facts.Proposal;
import dev.watermarkpolicy.plan.facts.TargetFinding;
import dev.watermarkpolicy.plan.keys.Edit;
import dev.watermarkpolicy.plan.keys.OverwriteDetector;
import dev.watermarkpolicy.plan.keys.OwnKeys;
import dev.watermarkpolicy.plan.outcome.DeploymentEvents;
import dev.watermarkpolicy.plan.outcome.Outcome;
import dev.watermarkpolicy.policy.BudgetVerdict;
import dev.watermarkpolicy.policy.Policy;
import dev.watermarkpolicy.policy.ValidatedSpec;
import dev.watermarkpolicy.report.Finding;
import dev.watermarkpolicy.report.Reason;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Plans one deployment. The reconciler, admission and the command line all come here. */
public final class Planner {
  private Planner() {}

  public static Plan plan(Facts facts) {
    FlinkDeployment deployment = facts.deployment();
    MatchingPolicies claims = MatchingPolicies.on(deployment, facts.policies());
    Map<String, Outcome> outcomes = new HashMap<>();
    Finding obstacle = deployment.obstacle();
    if (obstacle != null) {
      TargetFinding unsupported = new TargetFinding(TargetState.UNSUPPORTED, obstacle);
      claims
          .all()
          .forEach(
              p ->
                  outcomes.put(
                      p.name(),
                      Outcome.of(
                          p,
                          deployment,
                          BudgetVerdict.unknown(obstacle.text()),
                          List.of(unsupported))));
      Edit none = Edit.none(deployment);
      return new Plan(
          none, DeploymentEvents.of(facts, claims, none, outcomes).fresh(), null, outcomes);
    }
    claims.auditing().forEach(policy -> outcomes.put(policy.name(), audit(policy, facts)));
    claims.enforcing().stream()
        .skip(1)
        .forEach(loser -> outcomes.put(loser.name(), lost(loser, claims, deployment)));
    Optional<Policy> winner = claims.winner();
    Optional<Enforcement> enforcement = winner.map(policy -> Enforcement.of(policy, claims, facts));
    enforcement.ifPresent(e -> outcomes.put(winner.orElseThrow().name(), e.outcome()));

    Edit edit = enforcement.map(Enforcement::edit).orElseGet(() -> OwnKeys.withdraw(deployment));
    HeartbeatFiltering filtering = HeartbeatFiltering.of(facts, facts.agentKeys(edit.ours()));
    outcomes.replaceAll((policy, outcome) -> outcome.with(filtering));
    DeploymentEvents events = DeploymentEvents.of(facts, claims, edit, outcomes);
    boolean inConfigMap =
        facts.configMap() != null
            || !edit.ours().isEmpty()
            || !edit.liveKeys().isEmpty()
            || enforcement.filter(e -> e.outcome().restart() != null).isPresent();
    SettingsConfigMap configMap =
        inConfigMap
            ? SettingsConfigMapPlan.of(
                facts,
                edit,
                enforcement.map(Enforcement::overwrites).orElse(OverwriteDetector.NONE),
                enforcement
                    .map(e -> Objects.requireNonNullElse(e.trials(), facts.stored().trials()))
                    .orElse(List.of()),
                events)
            : null;
    return new Plan(edit, events.fresh(), configMap, Map.copyOf(outcomes));
  }

  /** Whether the deployment's JobManager has anything to tell us. */
  public static boolean worthAsking(FlinkDeployment deployment, Collection<Policy> policies) {
    FlinkConfiguration configuration = deployment.configuration();
    return deployment.lifecycle().jobManagerReady()
        && deployment.obstacle() == null
        && (!MatchingPolicies.on(deployment, policies).all().isEmpty()
            || !configuration.liveKeysWith(configuration.ours()).isEmpty());
  }

  private static Outcome lost(Policy loser, MatchingPolicies claims, FlinkDeployment deployment) {
    TargetFinding conflicted =
        new TargetFinding(TargetState.CONFLICTED, claims.conflict(loser, deployment));
    return Outcome.of(
        loser,
        deployment,
        BudgetVerdict.unknown("another policy decides its settings"),
        List.of(conflicted));
  }

  private static Outcome audit(Policy policy, Facts facts) {
    if (facts.observation() instanceof Observation.Pending) {
      return Outcome.pending(policy, facts.deployment().name());
    }
    List<TargetFinding> findings = new ArrayList<>();
    findings.add(
        new TargetFinding(
            TargetState.UNKNOWN, Reason.AUDIT_ONLY, "mode is Audit, so nothing is applied"));
    ValidatedSpec validated = policy.validated();
    if (validated == null) {
      return Outcome.of(policy, facts.deployment(), policy.verdict(), findings);
    }
    Proposal proposal = Proposal.of(policy, validated, facts);
    findings.addAll(proposal.overridden());
    findings.addAll(TargetFinding.all(TargetState.UNKNOWN, proposal.verdict().excesses().stream()));
    return Outcome.of(policy, facts.deployment(), proposal.verdict(), findings).seeing(facts, null);
  }
}
