package dev.watermarkpolicy.plan.restarts;

import static java.util.Objects.requireNonNull;

import dev.watermarkpolicy.api.Names;
import dev.watermarkpolicy.api.PolicyStatus;
import dev.watermarkpolicy.job.FlinkDeployment;
import dev.watermarkpolicy.plan.facts.MatchingPolicies;
import dev.watermarkpolicy.plan.keys.Edit;
import dev.watermarkpolicy.plan.outcome.Outcome;
import dev.watermarkpolicy.policy.Policy;
import dev.watermarkpolicy.protocol.Durations;
import dev.watermarkpolicy.report.Finding;
import dev.watermarkpolicy.report.Reason;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lets a policy restart one job at a time. The claim is stored in the policy's status before the
 * restart is made, so that neither a crash nor a new leader can start a second.
 *
 * @param restart the edit to make once the claim is stored
 * @param finding how the last claim ended, if it just did
 */
public record RestartQueue(
    PolicyStatus.@Nullable RestartStatus claim, @Nullable Edit restart, @Nullable Finding finding) {
  public static final Duration DEADLINE = Duration.ofMinutes(30);

  /**
   * The next turn.
   *
   * @param claimed the deployment that the last claim names, freshly read; absent if it is gone
   */
  public static RestartQueue next(
      Policy policy,
      PolicyStatus.@Nullable RestartStatus claim,
      @Nullable FlinkDeployment claimed,
      Collection<Outcome> outcomes,
      Instant now) {
    if (claim == null) {
      return start(policy, outcomes, null, now);
    }
    if (claim.failure() != null) {
      return new RestartQueue(claim.generation() == policy.generation() ? claim : null, null, null);
    }
    if (claimed == null || claimed.lifecycle().suspended()) {
      return new RestartQueue(null, null, null);
    }
    boolean made = claimed.restartMark().equals(claim.mark());
    if (claimed.lifecycle().settled()) {
      Finding restarted =
          made
              ? new Finding(
                  Reason.RESTARTED, claim.target() + ": runs stably again after its restart")
              : null;
      return start(
          policy,
          outcomes.stream()
              .filter(o -> !made || !o.status().name().equals(claim.target()))
              .toList(),
          restarted,
          now);
    }
    boolean overdue = Instant.parse(claim.since()).plus(DEADLINE).isBefore(now);
    return claimed
        .lifecycle()
        .failure()
        .or(
            () ->
                overdue
                    ? Optional.of("it was not running stably after " + Durations.show(DEADLINE))
                    : Optional.empty())
        .map(why -> failed(policy, claim, why))
        .orElse(new RestartQueue(claim, null, null));
  }

  /** Halts the policy's restarts until it is edited. */
  public static RestartQueue failed(Policy policy, PolicyStatus.RestartStatus claim, String why) {
    return new RestartQueue(
        new PolicyStatus.RestartStatus(
            claim.target(), claim.mark(), claim.since(), policy.generation(), why),
        null,
        new Finding(
            Reason.RESTART_FAILED,
            claim.target()
                + ": "
                + why
                + "; no other job is restarted until the policy is edited"));
  }

  private static RestartQueue start(
      Policy policy, Collection<Outcome> outcomes, @Nullable Finding finding, Instant now) {
    return outcomes.stream()
        .flatMap(outcome -> Stream.ofNullable(outcome.restart()))
        .min(Comparator.comparing(edit -> edit.deployment().name()))
        .map(
            edit ->
                new RestartQueue(
                    new PolicyStatus.RestartStatus(
                        MatchingPolicies.nameIn(policy, edit.deployment()),
                        requireNonNull(edit.annotations().get(Names.RESTART_ANNOTATION)),
                        Instant.ofEpochSecond(now.getEpochSecond()).toString(),
                        policy.generation(),
                        null),
                    edit,
                    finding))
        .orElse(new RestartQueue(null, null, finding));
  }
}
