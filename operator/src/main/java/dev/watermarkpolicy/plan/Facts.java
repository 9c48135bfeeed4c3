package dev.watermarkpolicy.plan;

import dev.watermarkpolicy.job.Deployment;
import dev.watermarkpolicy.job.Ledger;
import dev.watermarkpolicy.job.Mirror;
import dev.watermarkpolicy.job.Observation;
import dev.watermarkpolicy.job.TaskManager;
import dev.watermarkpolicy.policy.Policy;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that the planner may know about one deployment.
 *
 * @param policies those of its namespace that might match it
 * @param admissionServed whether a pod that starts now would get the agent
 */
public record Facts(
    Deployment deployment,
    Collection<Policy> policies,
    @Nullable Mirror mirror,
    List<TaskManager> taskManagers,
    Observation observation,
    boolean admissionServed,
    Instant now) {

  /** What is known from the manifests alone. */
  static Facts offline(Deployment deployment, Collection<Policy> policies) {
    return new Facts(
        deployment, policies, null, List.of(), new Observation.None(), false, Instant.EPOCH);
  }

  /** What we remember of this very deployment, and not of an earlier one of its name. */
  Ledger ledger() {
    return mirror != null && mirror.ownerUid().equals(deployment.uid())
        ? mirror.ledger()
        : Ledger.EMPTY;
  }
}
