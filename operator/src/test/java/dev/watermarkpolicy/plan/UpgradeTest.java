package dev.watermarkpolicy.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.watermarkpolicy.kit.Unchecked;
import dev.watermarkpolicy.plan.outcome.Outcome;
import dev.watermarkpolicy.protocol.Digest;
import java.io.StringReader;
import java.util.Properties;
import java.util.SortedMap;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** The operator is upgraded, and TaskManagers keep the first release's agent. */
class UpgradeTest {
  private static final String NEW_KEYS =
      "{restart: AllowStateLoss, maxProducerLag: 5s, sources: [{name: rates, neverWait: true, outOfOrderness: 1s}]}";

  private final InMemoryCluster cluster = new InMemoryCluster();

  @Test
  void thatAgentReadsOnlyKeysThatItKnows() {
    cluster.applied(NEW_KEYS);
    assertThat(cluster.liveKeys())
        .containsEntry("max-producer-lag", "5s")
        .containsEntry("sources.0.never-wait", "true");
    assertThat(asItReads())
        .containsOnlyKeys(
            "idle-timeout", "out-of-orderness", "sources.0.name", "sources.0.out-of-orderness");
  }

  @Test
  void statusSaysWhatWaitsAndNothingIsRestarted() {
    cluster.applied(NEW_KEYS);
    Outcome outcome = cluster.runsWithAgent(firstRelease()).outcome();

    assertThat(cluster.targetFinding()).isEqualTo("Injected/AgentOutdated");
    assertThat(outcome.status().message())
        .contains("maxProducerLag and neverWait wait for the job's next start");
    assertThat(outcome.restart()).isNull();
    assertThat(cluster.runsWithAgent("{}").targetFinding()).isEqualTo("Effective/Effective");
  }

  @Test
  void aPolicyWithoutNewKeysStaysEffective() {
    cluster.applied("{}");
    assertThat(cluster.runsWithAgent(firstRelease()).targetFinding())
        .isEqualTo("Effective/Effective");
    assertThat(cluster.message()).contains("waits for the job's next start");
  }

  @Test
  void aJobWithBothAgentsIsToldThatItCanStall() {
    cluster.applied("{}");
    cluster.runsWithAgent("{}", firstRelease());
    assertThat(cluster.targetFinding()).isEqualTo("Injected/AgentOutdated");
    assertThat(cluster.message()).contains("can stall the job until it is restarted");
  }

  @Test
  void aLagAloneGivesAJobNoKeyAndSoNoNeedOfTheAgent() {
    cluster.applied("{maxProducerLag: 5s, watermark: {idleTimeout: null, outOfOrderness: null}}");
    assertThat(cluster.liveKeys()).isEmpty();
  }

  private String firstRelease() {
    return "{keys: null, settings: '" + Digest.of(asItReads()) + "'}";
  }

  private SortedMap<String, String> asItReads() {
    Properties file = new Properties();
    Unchecked.run(() -> file.load(new StringReader(cluster.configMap.file())));
    SortedMap<String, String> keys = new TreeMap<>();
    file.forEach((key, value) -> keys.put((String) key, (String) value));
    return keys;
  }
}
