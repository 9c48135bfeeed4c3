package dev.watermarkpolicy.plan;

import static dev.watermarkpolicy.plan.InMemoryCluster.job;
import static dev.watermarkpolicy.plan.InMemoryCluster.vertex;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.watermarkpolicy.api.Names;
import dev.watermarkpolicy.job.Observation;
import dev.watermarkpolicy.job.SettingsConfigMap;
import dev.watermarkpolicy.job.SourceReport;
import dev.watermarkpolicy.job.StoredState;
import dev.watermarkpolicy.protocol.LiveKeys;
import dev.watermarkpolicy.protocol.SourceId;
import dev.watermarkpolicy.protocol.SourceSettings;
import dev.watermarkpolicy.sample.Disorder;
import dev.watermarkpolicy.sample.Histogram;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A bound is tried before it is lowered. The policy asks for 3 s. */
class TrialTest {
  private static final String DEFAULT_TRIAL = "{trial: null}";
  private static final long HOUR = 3_600_000;

  private final InMemoryCluster cluster = new InMemoryCluster();
  private final Map<String, Long> ownBounds = new TreeMap<>(Map.of("orders", HOUR));

  /** How far out of order a tenth of each source's records come. */
  private final Map<String, Long> disorder = new HashMap<>();

  private String kind = "Source";
  private long started = HOUR;
  private long now = HOUR;
  private long records;

  /** Of "name", "name#copy" or "name/topic". */
  private static SourceId id(String source) {
    String[] parts = source.replaceFirst("#.*", "").split("/", -1);
    return new SourceId(parts[0], List.of(parts).subList(1, parts.length));
  }

  private void minutes(int count) {
    for (int poll = 0; poll < 2 * count; poll++) {
      records += 1000;
      poll();
    }
  }

  private void poll() {
    now += 30_000;
    cluster.disorder = new ArrayList<>();
    for (String source : ownBounds.keySet()) {
      Histogram seen =
          new Histogram(
              new TreeMap<>(Map.of(disorder.getOrDefault(source, 500L), records / 10)),
              source.endsWith("#busy") ? 1000 * records : records);
      cluster.disorder.add(new Disorder(id(source), source, started, now, seen));
    }
    report().reconcile();
    report().reconcile();
  }

  private InMemoryCluster report() {
    SourceReport[] reports =
        ownBounds.entrySet().stream()
            .map(
                own ->
                    cluster.report(
                        "{source: %s, topics: %s, kind: %s, ownOutOfOrdernessMs: %d}"
                            .formatted(
                                id(own.getKey()).name(),
                                id(own.getKey()).topics(),
                                kind,
                                own.getValue())))
            .toArray(SourceReport[]::new);
    return cluster.runsWithAgent("{}").sees(job(vertex("v", List.of(), reports)));
  }

  private Duration inForce(String source) {
    SourceSettings settings =
        LiveKeys.of(cluster.configMap.keys()).settings().forSource(id(source));
    return settings.bound(Duration.ofMillis(ownBounds.getOrDefault(source, HOUR))).orElseThrow();
  }

  @Test
  void aJobThatIsCreatedAfterThePolicyStartsWithTheLargerBound() {
    cluster.policy("p", DEFAULT_TRIAL).reconcile();

    assertThat(cluster.liveKeys())
        .containsExactly(entry("idle-timeout", "10s"), entry("min-out-of-orderness", "3s"));
  }

  @Test
  void aBoundThatRisesAppliesAtOnceAndNeedsTheAgent() {
    ownBounds.put("orders", 1000L);
    cluster.policy("p", DEFAULT_TRIAL).reconcile();
    poll();

    assertThat(cluster.targetFinding()).isEqualTo("Effective/Effective");
    assertThat(inForce("orders")).hasSeconds(3);
    assertThat(cluster.configMap.agentRequired()).isTrue();
  }

  @Test
  void eachSourceHasItsOwnVerdict() {
    ownBounds.put("devices", 600_000L);
    disorder.put("devices", 200_000L);
    cluster.policy("p", DEFAULT_TRIAL).reconcile();

    minutes(5);
    assertThat(cluster.targetFinding()).isEqualTo("OnTrial/OnTrial");
    assertThat(inForce("orders")).hasHours(1);
    assertThat(cluster.outcome().verdict().isOver()).isTrue();
    assertThat(cluster.liveKeys()).containsEntry("idle-timeout", "10s");

    minutes(1);
    assertThat(inForce("orders")).hasSeconds(3);
    assertThat(inForce("devices")).hasMinutes(10);
    assertThat(inForce("added by an upgrade")).hasHours(1);
    assertThat(cluster.targetFinding()).isEqualTo("OnTrial/WouldLoseRecords");
    assertThat(cluster.outcome().status().message())
        .contains(
            "source devices keeps its bound of 10m", "10% of its records", "would do is 200s");
    assertThat(cluster.outcome().restart()).isNull();
  }

  @Test
  void aFailureStandsUntilThePolicyIsEdited() {
    disorder.put("orders", 5000L);
    cluster.policy("p", DEFAULT_TRIAL).reconcile();
    minutes(6);
    disorder.clear();
    SettingsConfigMap stored = cluster.configMap;

    minutes(10);
    assertThat(cluster.targetFinding()).isEqualTo("OnTrial/WouldLoseRecords");
    assertThat(cluster.configMap).isEqualTo(stored);

    cluster.policy("p", DEFAULT_TRIAL);
    minutes(6);
    assertThat(cluster.targetFinding()).isEqualTo("Effective/Effective");
  }

  @Test
  void progressAndVerdictOutliveARestartAndLostKeys() {
    ObjectNode asInGit = cluster.deployment.deepCopy();
    cluster.policy("p", DEFAULT_TRIAL).reconcile();
    minutes(3);
    cluster.observation = new Observation.None();
    cluster.disorder = List.of();
    cluster.reconcile();
    assertThat(StoredState.read(cluster.configMap.stored().write()))
        .isEqualTo(cluster.configMap.stored());
    now += HOUR;
    started = now;
    records = 0;

    minutes(2);
    assertThat(inForce("orders")).hasHours(1);
    minutes(1);
    assertThat(inForce("orders")).hasSeconds(3);

    cluster.deployment = asInGit;
    cluster.observation = new Observation.None();
    cluster.disorder = List.of();
    cluster.reconcile();
    assertThat(inForce("orders")).hasSeconds(3);
  }

  @Test
  void noTrialEndsWithoutRecords() {
    cluster.policy("p", DEFAULT_TRIAL).reconcile();
    for (int i = 0; i < 30; i++) {
      poll();
    }

    assertThat(cluster.targetFinding()).isEqualTo("OnTrial/OnTrial");
  }

  @Test
  void inSqlARowAtTheWatermarkIsLate() {
    kind = "SqlSource";
    disorder.put("orders", 3000L);
    cluster.policy("p", DEFAULT_TRIAL).reconcile();
    minutes(6);

    assertThat(cluster.outcome().status().message()).contains("would do is 3.001s");
  }

  @ParameterizedTest
  @ValueSource(strings = {"0s", "5m"})
  void aBoundThatAPolicyGaveIsTriedBeforeItIsLoweredToo(String firstTrial) {
    ownBounds.put("orders", 1000L);
    cluster
        .policy("p", "{trial: " + firstTrial + ", watermark: {outOfOrderness: 15s}}")
        .reconcile();
    poll();
    cluster.policy("p", DEFAULT_TRIAL);

    minutes(4);
    assertThat(inForce("orders")).hasSeconds(15);
    minutes(2);
    assertThat(inForce("orders")).hasSeconds(3);
    assertThat(cluster.liveKeys()).containsOnlyKeys("idle-timeout", "min-out-of-orderness");
  }

  @Test
  void keysThatAreAlreadyInTheSpecStay() {
    cluster.policy("p", "{}").reconcile();
    cluster.policy("p", DEFAULT_TRIAL);
    poll();

    assertThat(cluster.liveKeys())
        .containsExactly(entry("idle-timeout", "10s"), entry("out-of-orderness", "3s"));
    assertThat(cluster.targetFinding()).isEqualTo("Effective/Effective");
  }

  @Test
  void aSourceThatPassesKeepsTheRestOfItsEntry() {
    cluster
        .policy("p", "{trial: null, sources: [{name: 'ord*', outOfOrderness: 2s, emit: PerEvent}]}")
        .reconcile();
    minutes(6);

    assertThat(inForce("orders")).hasSeconds(2);
    assertThat(inForce("ordinals")).hasHours(1);
    assertThat(
            LiveKeys.of(cluster.configMap.keys())
                .settings()
                .forSource(SourceId.named("orders"))
                .perEvent())
        .isTrue();
  }

  @Test
  void besideTheUsersOwnListOfSourcesOnlyThoseThatPassedAreLowered() {
    ownBounds.put("theirs", HOUR);
    cluster
        .userSets(Names.LIVE_PREFIX + "sources.0.name", "theirs")
        .policy("p", DEFAULT_TRIAL)
        .reconcile();
    minutes(4);
    assertThat(inForce("orders")).hasHours(1);
    minutes(2);

    assertThat(inForce("orders")).hasSeconds(3);
    assertThat(inForce("added by an upgrade")).hasHours(1);
    assertThat(inForce("theirs")).hasHours(1);
    assertThat(cluster.outcome().status().message()).contains("source theirs keeps its bound");
  }

  @Test
  void aBusySourceDoesNotHideASparseOneOfTheSameName() {
    ownBounds.put("orders#busy", HOUR);
    disorder.put("orders", 60_000L);
    cluster.policy("p", DEFAULT_TRIAL).reconcile();
    minutes(6);

    assertThat(inForce("orders")).hasHours(1);
    assertThat(cluster.targetFinding()).isEqualTo("OnTrial/WouldLoseRecords");
  }

  @Test
  void sourcesOfOneNameHaveAVerdictForEachTopic() {
    ownBounds.clear();
    ownBounds.putAll(Map.of("kafka/orders", HOUR, "kafka/devices", HOUR));
    disorder.put("kafka/devices", 60_000L);
    cluster.policy("p", DEFAULT_TRIAL).reconcile();
    minutes(6);

    assertThat(inForce("kafka/orders")).hasSeconds(3);
    assertThat(inForce("kafka/devices")).hasHours(1);
    assertThat(inForce("kafka/added")).hasHours(1);
  }

  @Test
  void theUsersOwnBoundIsNeverTried() {
    cluster
        .userSets(Names.LIVE_PREFIX + "out-of-orderness", "7s")
        .policy("p", DEFAULT_TRIAL)
        .reconcile();
    minutes(6);

    assertThat(cluster.liveKeys()).containsOnlyKeys("idle-timeout", "out-of-orderness");
    assertThat(cluster.targetFinding()).isEqualTo("Overridden/Overridden");
  }
}
