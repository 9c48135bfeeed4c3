package dev.watermarkpolicy.plan;

import static dev.watermarkpolicy.testing.Manifests.LIVE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.watermarkpolicy.api.Json;
import dev.watermarkpolicy.api.TargetState;
import dev.watermarkpolicy.job.Deployment;
import dev.watermarkpolicy.job.Observation;
import dev.watermarkpolicy.policy.Policy;
import dev.watermarkpolicy.protocol.LiveKeys;
import dev.watermarkpolicy.protocol.SettingsFormat;
import dev.watermarkpolicy.testing.Manifests;
import java.io.IOException;
import java.io.StringReader;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class InjectionTest {
  private final World world = new World();

  @Test
  void everyFieldBecomesALiveKeyInOneForm() {
    world
        .policy(
            "p",
            """
        {maxProducerLag: 2s,
         watermark: {outOfOrderness: 1.5s, idleTimeout: PT10S, maxFutureSkew: 1 min, emit: PerEvent, time: Event, advanceWhenQuiet: {after: 15s}},
         sources: [{name: "pay*", outOfOrderness: 10 s, declaredOutOfOrderness: 5s, neverWait: true, time: Processing, advanceWhenQuiet: {after: 1s}}]}
        """)
        .reconcile();
    assertThat(world.mirror.file())
        .isEqualTo(
            """
            advance-when-quiet.after=15s
            advance-when-quiet.hold-back=15s
            emit=PerEvent
            idle-timeout=10s
            max-future-skew=60s
            #since-2 max-producer-lag=2s
            out-of-orderness=1500ms
            sources.0.advance-when-quiet.after=1s
            sources.0.advance-when-quiet.hold-back=2s
            sources.0.declared-out-of-orderness=5s
            sources.0.name=pay*
            #since-2 sources.0.never-wait=true
            sources.0.out-of-orderness=10s
            sources.0.time=Processing
            time=Event
            """)
        .isEqualTo(SettingsFormat.write(LiveKeys.of(world.liveKeys())));
  }

  @Test
  void aSourcesNameStaysTextInTheAgentsFile() throws IOException {
    String name = " a\nidle-timeout=1ms \\u0041 é😀 #!";
    world.policy("p", "{sources: [{name: " + Json.write(name) + "}]}").reconcile();
    Properties read = new Properties();
    read.load(new StringReader(world.mirror.file()));
    assertThat(read)
        .containsEntry("sources.0.name", name.strip())
        .containsEntry("idle-timeout", "10s")
        .hasSize(3);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{}",
        "{spec: {flinkConfiguration: null}}",
        "{metadata: {annotations: {a: b}}, spec: {flinkConfiguration: {pipeline: {name: x}}}}"
      })
  void deletingThePolicyLeavesTheDeploymentAsItWas(String shape) {
    JsonNode original = world.edit(shape).deployment.deepCopy();
    assertThat(world.policy("p", "{}").events()).containsExactly("SettingsInjected");
    assertThat(Manifests.theirPart(world.deployment)).isEqualTo(Manifests.theirPart(original));
    world.policies.clear();
    assertThat(world.events()).containsExactly("SettingsRemoved");
    assertThat(world.deployment.path("spec")).isEqualTo(original.path("spec"));
    assertThat(Deployment.read(world.deployment).annotations()).isEmpty();
    assertThat(world.mirror.file()).isEmpty();
    assertThat(world.plan().agentNeed()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{metadata: {labels: {team: null}}}",
        "{metadata: {annotations: {watermarkpolicy.dev/ignore: 'true'}}}"
      })
  void aJobThatStopsMatchingLosesItsKeys(String change) {
    world
        .policy(
            "p",
            "{targetRefs: null, selector: {matchExpressions: [{key: team, operator: In, values: [shop]}]}}")
        .reconcile();
    assertThat(world.liveKeys()).hasSize(2);
    assertThat(world.edit(change).reconcile().outcomes()).isEmpty();
    assertThat(world.liveKeys()).isEmpty();
  }

  @Test
  void aPolicyReachesItsOwnNamespaceOnly() {
    assertThat(
            world.policy("p", "{}").edit("{metadata: {namespace: other}}").plan().edit().isEmpty())
        .isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{watermark: {idleTimeout: 30s}}",
        "{maxProducerLag: 11s}",
        "{latencyBudget: soon}",
        "{targetRefs: 7}",
        "{targetRefs: null, selector: {matchLabels: 7}}"
      })
  void aRefusedEditKeepsTheLastAcceptedSettingsAndARollbackRecovers(String bad) {
    world.policy("p", "{}").reconcile();
    JsonNode accepted = world.deployment.deepCopy();
    assertThat(world.policy("p", bad).events()).containsAnyOf("BudgetExceeded", "InvalidPolicy");
    assertThat(world.deployment).isEqualTo(accepted);
    assertThat(world.policy("p", "{watermark: {idleTimeout: 5s}}").standing())
        .isEqualTo("Injected/JobNotRunning");
    assertThat(world.liveKeys()).containsEntry("idle-timeout", "5s");
  }

  @Test
  void settingsDoNotOutliveTheirPolicyBehindARefusedOne() {
    world.policy("old", "{targetRefs: null, selector: {}}").reconcile();
    world.policy("p", "{latencyBudget: 1s}").reconcile();
    assertThat(world.liveKeys()).hasSize(2);
    world.policies.remove("old");
    world.reconcile();
    assertThat(world.liveKeys()).isEmpty();
  }

  @Test
  void targetRefsBeatsASelectorThenTheOlderWinsThenTheName() {
    world
        .policy("a", "{targetRefs: null, selector: {}, watermark: {idleTimeout: 1s}}")
        .policy("z", "{watermark: {idleTimeout: 2s}}")
        .policy("p", "{}");
    Map<String, Outcome> outcomes = world.reconcile().outcomes();
    assertThat(world.liveKeys()).containsEntry("idle-timeout", "2s");
    assertThat(outcomes.get("a").status().message())
        .isEqualTo("policy z wins over a, because targetRefs beats a selector");
    assertThat(outcomes.get("p").status().message()).endsWith("it is older");
    assertThat(outcomes.get("p").status().state()).isEqualTo(TargetState.CONFLICTED);
    world
        .policies
        .values()
        .forEach(
            policy ->
                Manifests.merge(policy, "{metadata: {creationTimestamp: '2026-01-01T00:00:00Z'}}"));
    assertThat(world.reconcile().outcomes().get("z").status().message())
        .endsWith("its name comes first");
    assertThat(world.liveKeys()).containsEntry("idle-timeout", "10s");
  }

  @Test
  void anAuditWritesNothingAndDisplacesNobody() {
    Plan plan = world.policy("p", "{mode: Audit}").reconcile();
    assertThat(plan.edit().isEmpty()).isTrue();
    assertThat(plan.mirror()).isNull();
    assertThat(plan.outcomes().get("p").status().worstWait()).isEqualTo("13.6s");
    assertThat(world.policy("q", "{targetRefs: null, selector: {}}").standing())
        .isEqualTo("Unknown/AuditOnly");
    assertThat(world.liveKeys()).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{spec: {flinkConfiguration: {kubernetes.operator.plugins.watermark-policy.idle-timeout: 20 s}}}",
        "{spec: {flinkConfiguration: {kubernetes: {operator: {plugins.watermark-policy: {idle-timeout: 20 s}}}}}}"
      })
  void aKeyThatTheUserSetsStaysTheirsAndCounts(String theirs) {
    world.policy("p", "{}").reconcile();
    Outcome outcome = world.edit(theirs).outcome();
    assertThat(outcome.status().state()).isEqualTo(TargetState.OVERRIDDEN);
    assertThat(outcome.status().worstWait()).isEqualTo("23.6s");
    assertThat(world.configuration().path(LIVE + "idle-timeout").asText()).isNotEqualTo("10s");
    world.policies.clear();
    world.reconcile();
    assertThat(world.liveKeys()).isEqualTo(Map.of("idle-timeout", "20 s"));
  }

  @ParameterizedTest
  @CsvSource({
    LIVE + "idle-timeout,1m",
    "pipeline.auto-watermark-interval,10000",
    "pipeline.auto-watermark-interval,0"
  })
  void aUsersKeyThatBreaksTheBudgetStopsInjection(String key, String value) {
    assertThat(world.userSets(key, value).policy("p", "{}").outcome().verdict().isOver()).isTrue();
    assertThat(world.liveKeys()).doesNotContainKey("out-of-orderness");
  }

  @Test
  void aKeyThatTheUserAppliesWithOurValueBecomesTheirs() {
    world.policy("p", "{}").reconcile();
    world.edit(
        "{metadata: {managedFields: [{operation: Apply, fieldsV1: {'f:spec': {'f:flinkConfiguration': {'f:%sidle-timeout': {}}}}}]}}"
            .formatted(LIVE));
    world.policies.clear();
    world.reconcile();
    assertThat(world.liveKeys()).containsOnlyKeys("idle-timeout");
  }

  @Test
  void theUsersListOfSourcesIsNotMixedWithOurs() {
    world
        .userSets(LIVE + "sources.0.name", "theirs")
        .policy("p", "{sources: [{name: ours, outOfOrderness: 0s}]}");
    assertThat(world.standing()).isEqualTo("Overridden/Overridden");
    assertThat(world.liveKeys())
        .containsOnlyKeys("sources.0.name", "idle-timeout", "out-of-orderness");
  }

  @Test
  void keysCommittedToGitWorkWithNoPolicy() {
    world.deployment =
        (ObjectNode)
            Offline.render(world.deployment, List.of(Policy.read(Manifests.policy("p", "{}"))));
    Plan plan = world.reconcile();
    assertThat(plan.edit().isEmpty()).isTrue();
    assertThat(plan.agentNeed()).contains(new AgentNeed("orders-watermark-policy", false));
    assertThat(world.mirror.file()).isEqualTo("idle-timeout=10s\nout-of-orderness=3s\n");
    assertThat(world.policy("p", "{}").standing()).isEqualTo("Injected/JobNotRunning");
  }

  @Test
  void theHeartbeatFilterLastsUntilItIsSetToFalse() {
    world.userSets(LIVE + "heartbeat-filter", "true").reconcile();
    world.edit("{spec: {flinkConfiguration: null}}").reconcile();
    assertThat(world.mirror.file()).isEqualTo("heartbeat-filter=true\n");
    assertThat(world.mirror.agentRequired()).isTrue();
    world.userSets(LIVE + "heartbeat-filter", "false").reconcile();
    world.edit("{spec: {flinkConfiguration: null}}").reconcile();
    assertThat(world.mirror.file()).isEmpty();
    assertThat(world.mirror.agentRequired()).isFalse();
  }

  @Test
  void aRaisedBoundMakesTheAgentRequiredEvenWhileTheJobIsDown() {
    world.policy("p", "{}").reconcile();
    assertThat(world.runsWithAgent("{}").reconcile().mirror().agentRequired()).isFalse();
    assertThat(
            world
                .policy("p", "{watermark: {outOfOrderness: 6s}}")
                .reconcile()
                .mirror()
                .agentRequired())
        .isTrue();
    world.observation = new Observation.None();
    assertThat(world.reconcile().mirror().agentRequired()).isTrue();
    world.policies.clear();
    assertThat(world.reconcile().mirror().agentRequired()).isFalse();
  }

  @Test
  void weStopWhenOurKeysAreTakenAwayAgainAndAgain() {
    ObjectNode theirs = world.deployment.deepCopy();
    world.policy("p", "{}").reconcile();
    int injections = 0;
    for (int i = 0; i < 20; i++) {
      world.deployment = theirs.deepCopy();
      world.now = world.now.plusSeconds(60);
      injections += world.reconcile().edit().isEmpty() ? 0 : 1;
    }
    assertThat(injections).isEqualTo(4);
    assertThat(world.standing()).isEqualTo("Conflicted/KeysContested");
    assertThat(world.policy("p", "{latencyBudget: 31s}").standing())
        .isEqualTo("Injected/JobNotRunning");
  }

  @Test
  void anOccasionalReplaceIsMended() {
    ObjectNode theirs = world.deployment.deepCopy();
    world.policy("p", "{}");
    for (int i = 0; i < 20; i++) {
      world.deployment = theirs.deepCopy();
      world.now = world.now.plus(Duration.ofHours(1));
      world.reconcile();
      assertThat(world.liveKeys()).hasSize(2);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {spec: {flinkConfiguration: "a: b"}}                              | MalformedDeployment
          {spec: null}                                                      | MalformedDeployment
          {metadata: {ownerReferences: [{kind: FlinkBlueGreenDeployment}]}} | BlueGreenChild
          """)
  void whatWeCannotEditIsLeftAlone(String shape, String reason) {
    JsonNode original = world.edit(shape).deployment.deepCopy();
    assertThat(world.policy("p", "{}").standing()).isEqualTo("Unsupported/" + reason);
    assertThat(world.deployment).isEqualTo(original);
  }

  @Test
  void anyHistoryEndsAsItsLastPolicyAloneAndASecondReconcileWritesNothing() {
    List<String> specs =
        List.of(
            "{}",
            "{mode: Audit}",
            "{delivery: Native}",
            "{watermark: null}",
            "{targetRefs: [{name: other}]}",
            "{watermark: {outOfOrderness: null, emit: PerEvent}}",
            "{sources: [{name: a, idleTimeout: 1s}, {name: b}]}",
            "{sources: [{name: b, time: Processing}]}",
            "{watermark: {interval: 1s, advanceWhenQuiet: {after: 5s}}}");
    Random random = new Random(3);
    for (int i = 0; i < 200; i++) {
      String spec = specs.get(random.nextInt(specs.size()));
      world.policy("p", spec).reconcile();
      World alone = new World().policy("p", spec);
      alone.reconcile();
      assertThat(world.deployment.path("spec")).isEqualTo(alone.deployment.path("spec"));
      assertThat(Deployment.read(world.deployment).annotations())
          .isEqualTo(Deployment.read(alone.deployment).annotations());
      Plan again = world.plan();
      assertThat(again.edit().isEmpty()).isTrue();
      assertThat(again.mirror()).isEqualTo(world.mirror);
      assertThat(world.mirror == null ? List.of() : again.notices()).isEmpty();
    }
  }
}
