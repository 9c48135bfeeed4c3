package dev.watermarkpolicy.e2e;

import static dev.watermarkpolicy.e2e.Runs.assertExactThrough;
import static dev.watermarkpolicy.e2e.Runs.awaitWatermark;
import static dev.watermarkpolicy.e2e.Runs.withAgent;
import static dev.watermarkpolicy.e2e.Runs.withoutAgent;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.watermarkpolicy.harness.Api;
import dev.watermarkpolicy.harness.FlinkVersion;
import dev.watermarkpolicy.harness.Scenario;
import dev.watermarkpolicy.harness.ScenarioRun;
import dev.watermarkpolicy.harness.SettingsFile;
import dev.watermarkpolicy.harness.SharedServers;
import dev.watermarkpolicy.harness.Topic;
import dev.watermarkpolicy.kit.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** One job that counts the records of two Kafka sources together. */
class TwoSourcesIT {
  private final long start = System.currentTimeMillis() - 200_000;

  @FlinkTest(
      value = "`idleTimeout`: a source whose partitions are assigned late is not overtaken",
      apis = Api.SOURCE)
  void aSlowEnumerator(FlinkVersion version, Api api) throws IOException {
    Path gate = Project.newDirectory("gate").resolve("open");
    try (Topic prompt = SharedServers.kafka().topic("prompt", 2);
        Topic slow = SharedServers.kafka().topic("slow", 1)) {
      prompt.fill(start, ofSeconds(1), 60, 0, 1);
      slow.fill(start, ofSeconds(1), 20, 0);
      // Of the second source's two subtasks, one waits for the partition and the other is spare.
      Scenario byHand = Scenario.of(api, prompt).parallelism(2).unitedWith(slow).gatedBy(gate);
      Scenario byPolicy = Scenario.of(api, prompt).parallelism(2).unitedWith(slow).gatedBy(gate);
      SettingsFile settings = SharedServers.withAgent(version).settings();
      settings.set(byPolicy.secondName(), "idle-timeout=1s");
      try (ScenarioRun control = withoutAgent(version, byHand.flinkIdleness(ofSeconds(1)));
          ScenarioRun ours = withAgent(version, byPolicy, "idle-timeout=1s")) {
        control.job().await(() -> "the control's windows", () -> !control.windows().isEmpty());
        ours.job()
            .await(
                () -> "a report of the awaited partition, not " + ours.job().reports(),
                () ->
                    ours.job().reports().stream()
                        .anyMatch(
                            it -> it.at("/lagUnknown/0").asText().equals(slow.name() + "-0")));
        assertThat(ours.windows()).isEmpty();

        Files.createFile(gate);

        assertExactThrough(ours, start + 57_000);
        control.awaitCaughtUp();
        assertThat(control.awaitFiredThrough(start + 57_000).lost()).isGreaterThanOrEqualTo(20);
      } finally {
        settings.remove(byPolicy.secondName());
      }
    }
  }

  @FlinkTest(
      value = "`sources`: each of a job's sources follows its own settings",
      apis = Api.SOURCE)
  void settingsBySource(FlinkVersion version, Api api) {
    try (Topic first = SharedServers.kafka().topic("first", 1);
        Topic second = SharedServers.kafka().topic("second", 1)) {
      first.fill(start, ofSeconds(1), 1, 0);
      second.fill(start + 1000, ofSeconds(1), 1, 0);
      Scenario job = Scenario.of(api, first).bound(ofHours(1)).unitedWith(second);
      SettingsFile settings = SharedServers.withAgent(version).settings();
      try (ScenarioRun run = withAgent(version, job, "out-of-orderness=3s")) {
        awaitWatermark(run, api, start + 1000 - ofHours(1).toMillis());

        settings.set(job.secondName(), "out-of-orderness=10s");
        awaitWatermark(run, api, start + 1000 - 10_000);

        settings.set(job.secondName(), "out-of-orderness=1s");
        awaitWatermark(run, api, start - 3000);
      } finally {
        settings.remove(job.secondName());
      }
    }
  }
}
