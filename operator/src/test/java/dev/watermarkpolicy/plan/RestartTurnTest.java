package dev.watermarkpolicy.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.watermarkpolicy.api.PolicyStatus;
import dev.watermarkpolicy.job.Deployment;
import dev.watermarkpolicy.policy.Policy;
import dev.watermarkpolicy.report.Reason;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RestartTurnTest {
  private static final String SPEC = "{restart: WhenSafe, targetRefs: null, selector: {}}";

  private final World first = job("a");
  private final World second = job("b");
  private PolicyStatus.RestartStatus claim;

  private static World job(String name) {
    World world =
        new World()
            .policy("p", SPEC)
            .edit("{metadata: {name: %s, uid: %1$s}}".formatted(name))
            .runsWithoutAgent();
    world.reconcile();
    return world;
  }

  private RestartTurn turn() {
    Deployment claimed =
        claim == null
            ? null
            : Deployment.read((claim.target().equals("a") ? first : second).deployment);
    RestartTurn turn =
        RestartTurn.next(
            Policy.read(first.policies.get("p")),
            claim,
            claimed,
            List.of(second.outcome(), first.outcome()),
            first.now);
    claim = turn.claim();
    return turn;
  }

  @Test
  void theNextJobWaitsUntilTheLastRunsItsNewSpec() {
    first.apply(turn().restart());
    assertThat(turn().restart()).as("while the status still shows the old spec running").isNull();
    first.runsWithAgent("{}");
    RestartTurn next = turn();
    assertThat(next.finding().reason()).isEqualTo(Reason.RESTARTED);
    assertThat(next.restart().deployment().name()).isEqualTo("b");
  }

  @Test
  void aClaimWhoseRestartWasNeverMadeIsTakenUpAgain() {
    assertThat(turn().restart()).isEqualTo(turn().restart()).isNotNull();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{status: {error: boom}}", "{status: {reconciliationStatus: {state: ROLLED_BACK}}}",
        "{status: {jobStatus: {state: FAILED}}}", "{status: {jobManagerDeploymentStatus: ERROR}}"
      })
  void aFailureHaltsTheRestUntilThePolicyIsEdited(String failure) {
    first.apply(turn().restart());
    first.edit(failure);
    assertThat(turn().finding().reason()).isEqualTo(Reason.RESTART_FAILED);
    first.runsWithAgent("{}");
    assertThat(turn().restart()).isNull();
    Stream.of(first, second).forEach(world -> world.policy("p", SPEC));
    assertThat(turn().claim()).isNull();
    assertThat(turn().restart().deployment().name()).isEqualTo("b");
  }

  @Test
  void aRestartThatNeverSettlesIsAFailure() {
    first.apply(turn().restart());
    first.now = first.now.plus(RestartTurn.DEADLINE).plusSeconds(1);
    assertThat(turn().claim().failure()).isEqualTo("it was not running stably after 30m");
  }
}
