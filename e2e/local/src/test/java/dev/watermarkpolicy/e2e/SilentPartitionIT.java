package dev.watermarkpolicy.e2e;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.watermarkpolicy.harness.Api;
import dev.watermarkpolicy.harness.FlinkVersion;
import dev.watermarkpolicy.harness.LiveTraffic;
import dev.watermarkpolicy.harness.ScenarioRun;
import dev.watermarkpolicy.harness.Topic;
import dev.watermarkpolicy.kit.Wait;

/** Something that has no records holds the watermark back. */
class SilentPartitionIT extends FlinkFixture {
  @FlinkTest("`idleTimeout`: windows fire with one of four partitions silent")
  void oneOfFourPartitionsIsNeverWritten(FlinkVersion version, Api api) {
    Topic topic = topic("silent", 4);
    ScenarioRun control = withoutAgent(version, job(api, topic));
    ScenarioRun ours = withAgent(version, job(api, topic), "idle-timeout=2s");
    LiveTraffic flow = topic.flow(0, 1, 2);

    ours.assertExactThrough(flow.now() + 5000);
    control.assertStalled();
  }

  @FlinkTest(
      value = "`idleTimeout`: windows fire with six subtasks on four partitions",
      apis = {Api.SOURCE, Api.SQL})
  void subtasksHaveNoPartition(FlinkVersion version, Api api) {
    Topic topic = topic("spare", 4);
    ScenarioRun control = withoutAgent(version, job(api, topic).parallelism(6));
    ScenarioRun ours = withAgent(version, job(api, topic).parallelism(6), "idle-timeout=2s");
    LiveTraffic flow = topic.flow(0, 1, 2, 3);

    ours.assertExactThrough(flow.now() + 5000);
    control.assertStalled();
  }

  @FlinkTest(
      value = "`idleTimeout`: added and taken away while the job runs",
      apis = {Api.SOURCE, Api.SQL_ASSIGNER})
  void theTimeoutChangesLive(FlinkVersion version, Api api) {
    Topic topic = topic("live", 4);
    ScenarioRun run = withAgent(version, job(api, topic));
    LiveTraffic flow = topic.flow(0, 1, 2);
    Wait.sleep(ofSeconds(5));
    run.assertStalled();

    run.retune("idle-timeout=2s");
    run.assertExactThrough(flow.now());

    run.retune();
    run.awaitReports(report -> !report.has("idleTimeoutMs"));
    LiveTraffic fourth = topic.flow(3);
    run.assertExactThrough(flow.now() + 2000);
    fourth.close();
    long silentSince = flow.now();
    Wait.sleep(ofSeconds(7));
    run.awaitCaughtUp();
    assertThat(run.firedThrough(silentSince)).as("stalled again, as it was written").isFalse();
  }
}
