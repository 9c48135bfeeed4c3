package dev.watermarkpolicy.plan.facts;

import dev.watermarkpolicy.job.FlinkDeployment;
import dev.watermarkpolicy.policy.Policy;
import dev.watermarkpolicy.policy.Scope;
import dev.watermarkpolicy.report.Finding;
import dev.watermarkpolicy.report.Reason;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The policies that ask for one deployment. One that audits changes nothing, so it takes no part in
 * conflicts.
 *
 * @param enforcing in order of precedence
 */
public record MatchingPolicies(List<Policy> enforcing, List<Policy> auditing) {
  public static MatchingPolicies on(FlinkDeployment deployment, Collection<Policy> policies) {
    Comparator<Policy> precedence =
        Comparator.<Policy, Boolean>comparing(
                policy -> !policy.scope().names().contains(deployment.name()))
            .thenComparing(policy -> policy.created().isEmpty())
            .thenComparing(Policy::created)
            .thenComparing(Policy::name);
    List<Policy> all =
        policies.stream().filter(policy -> asksFor(policy, deployment)).sorted(precedence).toList();
    return new MatchingPolicies(
        all.stream().filter(p -> !p.audit()).toList(), all.stream().filter(Policy::audit).toList());
  }

  public static boolean asksFor(Policy policy, FlinkDeployment deployment) {
    Scope scope = policy.scope();
    return policy.namespace().equals(deployment.namespace())
        && !deployment.optedOut()
        && (scope.names().contains(deployment.name())
            || scope.selects(deployment.labels())
            || (!scope.readable() && deployment.policy().equals(policy.name())));
  }

  public List<Policy> all() {
    return Stream.concat(enforcing.stream(), auditing.stream()).toList();
  }

  public Optional<Policy> winner() {
    return enforcing.stream().findFirst();
  }

  /** What a policy other than the winner is told. */
  public Finding conflict(Policy loser, FlinkDeployment deployment) {
    Policy winner = enforcing.get(0);
    String why;
    if (winner.scope().names().contains(deployment.name())
        && !loser.scope().names().contains(deployment.name())) {
      why = "targetRefs beats a selector";
    } else {
      why = winner.created().equals(loser.created()) ? "its name comes first" : "it is older";
    }
    return new Finding(
        Reason.CONFLICTED,
        "policy " + winner.name() + " wins over " + loser.name() + ", because " + why);
  }
}
