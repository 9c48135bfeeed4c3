package dev.watermarkpolicy.e2e;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.watermarkpolicy.harness.Api;
import dev.watermarkpolicy.harness.FlinkCluster;
import dev.watermarkpolicy.harness.FlinkVersion;
import dev.watermarkpolicy.harness.Scenario;
import dev.watermarkpolicy.harness.ScenarioRun;
import dev.watermarkpolicy.harness.SharedServers;
import dev.watermarkpolicy.harness.Topic;
import dev.watermarkpolicy.kit.Child;
import dev.watermarkpolicy.kit.Wait;
import dev.watermarkpolicy.standin.ApiServer;
import dev.watermarkpolicy.standin.AuditedJob;
import dev.watermarkpolicy.standin.OperatorProcess;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Diagnoses with polls 30 s apart, and metrics that Flink refreshes at most every 10 s. The other
 * tests shorten both.
 */
class DefaultTimingsIT {

  @ParameterizedTest(name = "agent {0}")
  @ValueSource(booleans = {false, true})
  void aSilentPartitionIsNamedAndAHealthyJobRaisesNoAlarm(boolean agent) {
    FlinkVersion version = Collections.max(FlinkVersion.underTest());
    try (ApiServer api = new ApiServer();
        var unused = new OperatorProcess(api, Child.FRUGAL, ofSeconds(30));
        FlinkCluster flink = FlinkCluster.withDefaultMetricRefresh(version);
        Topic stalled = SharedServers.kafka().topic("stalled", 2);
        Topic sound = SharedServers.kafka().topic("sound", 2)) {
      List<String> options = new ArrayList<>(Child.FRUGAL);
      if (agent) {
        options.add(flink.agentOption());
      }
      flink.startTaskManager(options);
      stalled.flow(0);
      long flowing = sound.flow(0, 1).now();
      stalled.send(1, flowing);
      ScenarioRun stalledRun = flink.run(Scenario.of(Api.SOURCE, stalled));
      ScenarioRun soundRun = flink.run(Scenario.of(Api.SOURCE, sound));
      soundRun.awaitFiredThrough(System.currentTimeMillis() + 12_000);

      try (AuditedJob faulty =
              AuditedJob.of(api, stalledRun.job(), "mode: Audit, latencyBudget: 10s");
          AuditedJob healthy =
              AuditedJob.of(
                  api,
                  soundRun.job(),
                  "mode: Audit, latencyBudget: 40s, watermark: {idleTimeout: 2s}")) {
        healthy.window().allow(Integer.MAX_VALUE);
        faulty.window().allow(Integer.MAX_VALUE);
        Wait.until(
            () -> "the diagnosis, not " + faulty.policy().status(),
            Wait.PATIENCE,
            () -> faulty.diagnoses().equals(List.of("PartitionSilent!")));
        System.out.println("Named after " + faulty.window().polls().size() + " polls");
        assertThat(faulty.policy().status().path("diagnoses").toString())
            .contains(stalled.name() + "-1 is silent");
        Wait.until(
            () -> "Healthy, not " + healthy.policy().condition("Healthy"),
            Wait.PATIENCE,
            () -> healthy.policy().condition("Healthy").path("status").asText().equals("True"));
        assertThat(healthy.policy().events())
            .noneMatch(event -> event.path("type").asText().equals("Warning"));
      }
    }
  }
}
