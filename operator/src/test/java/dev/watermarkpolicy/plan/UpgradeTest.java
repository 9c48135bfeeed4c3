package dev.watermarkpolicy.plan;

import static dev.watermarkpolicy.plan.World.job;
import static dev.watermarkpolicy.plan.World.vertex;
import static org.assertj.core.api.Assertions.assertThat;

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

  private final World world = new World();

  @Test
  void thatAgentReadsOnlyKeysThatItKnows() throws IOException {
    world.policy("p", NEW_KEYS).reconcile();
    assertThat(world.liveKeys())
        .containsEntry("max-producer-lag", "5s")
        .containsEntry("sources.0.never-wait", "true");
    assertThat(asItReads())
        .containsOnlyKeys(
            "idle-timeout", "out-of-orderness", "sources.0.name", "sources.0.out-of-orderness");
  }

  @Test
  void statusSaysWhatWaitsAndNothingIsRestarted() throws IOException {
    world.policy("p", NEW_KEYS).reconcile();
    Outcome outcome = world.runsWithAgent(firstRelease()).outcome();

    assertThat(world.standing()).isEqualTo("Injected/AgentOutdated");
    assertThat(outcome.status().message())
        .contains("maxProducerLag and neverWait wait for the job's next start");
    assertThat(outcome.restart()).isNull();
    assertThat(world.runsWithAgent("{}").standing()).isEqualTo("Effective/Effective");
  }

  @Test
  void aPolicyWithoutNewKeysStaysEffective() throws IOException {
    world.policy("p", "{}").reconcile();
    assertThat(world.runsWithAgent(firstRelease()).standing()).isEqualTo("Effective/Effective");
    assertThat(world.outcome().status().message()).contains("waits for the job's next start");
  }

  @Test
  void aJobWithBothAgentsIsToldThatItCanStall() throws IOException {
    world.policy("p", "{}").reconcile();
    world
        .runsWithAgent("{}")
        .sees(job(vertex("v", List.of(), world.report("{}"), world.report(firstRelease()))));
    assertThat(world.standing()).isEqualTo("Injected/AgentOutdated");
    assertThat(world.outcome().status().message())
        .contains("can stall the job until it is restarted");
  }

  @Test
  void aLagAloneGivesAJobNoKeyAndSoNoNeedOfTheAgent() {
    world
        .policy("p", "{maxProducerLag: 5s, watermark: {idleTimeout: null, outOfOrderness: null}}")
        .reconcile();
    assertThat(world.liveKeys()).isEmpty();
  }

  private String firstRelease() throws IOException {
    return "{keys: null, settings: '" + Digest.of(asItReads()) + "'}";
  }

  private SortedMap<String, String> asItReads() throws IOException {
    Properties file = new Properties();
    file.load(new StringReader(world.mirror.file()));
    SortedMap<String, String> keys = new TreeMap<>();
    file.forEach((key, value) -> keys.put((String) key, (String) value));
    return keys;
  }
}
