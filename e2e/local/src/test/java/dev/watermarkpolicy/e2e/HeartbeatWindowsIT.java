package dev.watermarkpolicy.e2e;

import static dev.watermarkpolicy.e2e.Runs.says;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.watermarkpolicy.harness.Api;
import dev.watermarkpolicy.harness.FlinkCluster;
import dev.watermarkpolicy.harness.FlinkVersion;
import dev.watermarkpolicy.harness.HeartbeatProducer;
import dev.watermarkpolicy.harness.Scenario;
import dev.watermarkpolicy.harness.ScenarioRun;
import dev.watermarkpolicy.harness.SharedServers;
import dev.watermarkpolicy.harness.Topic;

/** With no idleness and one partition silent, the job stalls until the producer starts. */
class HeartbeatWindowsIT extends FlinkFixture {
  @FlinkTest(
      value = "`heartbeat` with `filter: Agent`: windows fire, and a replay is exact",
      apis = {Api.SOURCE, Api.SQL})
  void theAgentFilters(FlinkVersion version, Api api) {
    FlinkCluster flink = SharedServers.filteringHeartbeats(version);
    Topic topic = topic("beats", 4);
    long last = fill(topic);
    // Two of the six subtasks have no partition, and so get no heartbeat.
    Scenario scenario = job(api, topic).parallelism(6);
    try (ScenarioRun run = flink.run(scenario);
        var producer = new HeartbeatProducer(topic).knownGroups(scenario.name())) {
      run.awaitReports(says("filtersHeartbeats", true).and(says("kafkaGroup", scenario.name())));
      run.assertStalled();

      producer.start();

      run.assertExactThrough(last - 3000);
    }
    try (ScenarioRun replay = flink.run(job(api, topic))) {
      replay.assertExactThrough(last - 3000);
    }
    // The payload is not JSON, which is the end of any job that is handed one.
    assertThatThrownBy(
            () -> {
              try (ScenarioRun unfiltered = Runs.withoutAgent(version, job(api, topic))) {
                unfiltered.awaitFiredThrough(last);
              }
            })
        .hasMessageStartingWith("The job failed");
  }

  @FlinkTest(
      value = "`heartbeat` with `filter: Job` and no agent: windows fire",
      apis = {Api.SOURCE, Api.SQL})
  void theJobFilters(FlinkVersion version, Api api) {
    Topic topic = topic("beats", 4);
    long last = fill(topic);
    Scenario scenario = job(api, topic).dropsHeartbeats();
    ScenarioRun run = withoutAgent(version, scenario);
    var producer = closeLater(new HeartbeatProducer(topic).payload(HeartbeatProducer.JSON_PAYLOAD));
    run.assertStalled();

    producer.knownGroups(scenario.name()).start();

    run.assertExactThrough(last - 3000);
    assertThat(run.firedThrough(last - 2000)).as("held back by the lag and the bound").isFalse();
  }

  /** Ten seconds of records on three of the partitions, up to the middle of a window. */
  private static long fill(Topic topic) {
    long first = System.currentTimeMillis() / 1000 * 1000 - 60_000;
    topic.fill(first, ofMillis(100), 106, 0, 1, 2);
    return first + 10_500;
  }
}
