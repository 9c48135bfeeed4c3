package dev.watermarkpolicy.plan;

import static dev.watermarkpolicy.plan.InMemoryCluster.job;
import static dev.watermarkpolicy.plan.InMemoryCluster.vertex;
import static org.assertj.core.api.Assertions.assertThat;

import dev.watermarkpolicy.plan.outcome.Outcome;
import dev.watermarkpolicy.protocol.Digest;
import java.io.IOException;
import java.io.StringReader;
import java.util.List;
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
  void thatAgentReadsOnlyKeysThatItKnows() throws IOException {
    cluster.policy("p", NEW_KEYS).reconcile();
    assertThat(cluster.liveKeys())
        .containsEntry("max-producer-lag", "5s")
        .containsEntry("sources.0.never-wait", "true");
    assertThat(asItReads())
        .containsOnlyKeys(
            "idle-timeout", "out-of-orderness", "sources.0.name", "sources.0.out-of-orderness");
  }

  @Test
  void statusSaysWhatWaitsAndNothingIsRestarted() throws IOException {
    cluster.policy("p", NEW_KEYS).reconcile();
    Outcome outcome = cluster.runsWithAgent(firstRelease()).outcome();

    assertThat(cluster.targetFinding()).isEqualTo("Injected/AgentOutdated");
    assertThat(outcome.status().message())
        .contains("maxProducerLag and neverWait wait for the job's next start");
    assertThat(outcome.restart()).isNull();
    assertThat(cluster.runsWithAgent("{}").targetFinding()).isEqualTo("Effective/Effective");
  }

  @Test
  void aPolicyWithoutNewKeysStaysEffective() throws IOException {
    cluster.policy("p", "{}").reconcile();
    assertThat(cluster.runsWithAgent(firstRelease()).targetFinding())
        .isEqualTo("Effective/Effective");
    assertThat(cluster.outcome().status().message()).contains("waits for the job's next start");
  }

  @Test
  void aJobWithBothAgentsIsToldThatItCanStall() throws IOException {
    cluster.policy("p", "{}").reconcile();
    cluster
        .runsWithAgent("{}")
        .sees(job(vertex("v", List.of(), cluster.report("{}"), cluster.report(firstRelease()))));
    assertThat(cluster.targetFinding()).isEqualTo("Injected/AgentOutdated");
    assertThat(cluster.outcome().status().message())
        .contains("can stall the job until it is restarted");
  }

  @Test
  void aLagAloneGivesAJobNoKeyAndSoNoNeedOfTheAgent() {
    cluster
        .policy("p", "{maxProducerLag: 5s, watermark: {idleTimeout: null, outOfOrderness: null}}")
        .reconcile();
    assertThat(cluster.liveKeys()).isEmpty();
  }

  private String firstRelease() throws IOException {
    return "{keys: null, settings: '" + Digest.of(asItReads()) + "'}";
  }

  private SortedMap<String, String> asItReads() throws IOException {
    Properties file = new Properties();
    file.load(new StringReader(cluster.configMap.file()));
    SortedMap<String, String> keys = new TreeMap<>();
    file.forEach((key, value) -> keys.put((String) key, (String) value));
    return keys;
  }
}
