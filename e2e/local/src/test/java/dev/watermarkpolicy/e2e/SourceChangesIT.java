package dev.watermarkpolicy.e2e;

import static dev.watermarkpolicy.e2e.MergeChecks.IDLE;
import static dev.watermarkpolicy.e2e.Runs.says;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.watermarkpolicy.harness.Api;
import dev.watermarkpolicy.harness.FlinkCluster;
import dev.watermarkpolicy.harness.FlinkVersion;
import dev.watermarkpolicy.harness.LiveTraffic;
import dev.watermarkpolicy.harness.Scenario;
import dev.watermarkpolicy.harness.ScenarioRun;
import dev.watermarkpolicy.harness.SharedServers;
import dev.watermarkpolicy.harness.Topic;
import dev.watermarkpolicy.kit.Project;
import dev.watermarkpolicy.kit.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/** A source loses a topic, its splits, its event time or its task. */
class SourceChangesIT extends FlinkFixture {
  private static final String[] QUIET = {
    "advance-when-quiet.after=2s", "advance-when-quiet.hold-back=2s"
  };

  @FlinkTest(value = "`idleTimeout`: one of a source's topics is deleted", apis = Api.SOURCE)
  void aTopicIsDeleted(FlinkVersion version, Api api) {
    Topic kept = topic("kept", 2);
    Topic gone = topic("gone", 2);
    Function<Boolean, Scenario> job =
        byPattern ->
            Scenario.of(api, kept)
                .alsoReading(gone, byPattern)
                .parallelism(2)
                // The connector's own discovery fails the job if it meets a deleted topic. With a
                // pattern that happens only when the deletion falls between two of its requests.
                .kafka("partition.discovery.interval.ms", "3600000");
    ScenarioRun control = withoutAgent(version, job.apply(false));
    ScenarioRun byList = withAgent(version, job.apply(false), IDLE);
    ScenarioRun byPattern = withAgent(version, job.apply(true), IDLE);
    LiveTraffic flow = kept.flow(0, 1);
    gone.fill(flow.now() + 5000, Duration.ZERO, 1, 0, 1);
    List.of(control, byList, byPattern).forEach(run -> run.awaitFiredThrough(flow.now() - 60_000));
    gone.delete();

    long last = flow.now() + 15_000;
    for (ScenarioRun ours : List.of(byList, byPattern)) {
      ours.awaitReports(says("deletedTopics/0", gone.name()));
      ours.assertExactThrough(Math.max(last, flow.now()));
    }
    assertThat(control.firedThrough(last)).isFalse();
  }

  @FlinkTest("`advanceWhenQuiet` closes the last windows after a restore, in their own past")
  void aRestoreAfterTrafficHasStopped(FlinkVersion version, Api api) {
    long start = System.currentTimeMillis() - Duration.ofHours(1).toMillis();
    Topic topic = topic("stopped", 4);
    topic.fill(start, Duration.ofMillis(100), 10, 0, 1, 2, 3);
    FlinkCluster flink = SharedServers.withAgent(version);
    ScenarioRun before = flink.run(job(api, topic));
    before.awaitCaughtUp();
    ScenarioRun restored = restart(flink, before);
    restored.awaitReports(report -> report.has("settings"));
    Wait.sleep(ofSeconds(3));
    assertThat(restored.windows()).as("the control, without the setting").isEmpty();

    restored.retune(QUIET);
    restored.assertExactThrough(start + 900);
    assertThat(restored.job().watermark()).isLessThan(start + 600_000);
  }

  @FlinkTest(
      value = "`advanceWhenQuiet` closes the last windows after all splits have finished",
      apis = Api.FILES)
  void allFilesHaveBeenRead(FlinkVersion version, Api api) throws IOException {
    long start = System.currentTimeMillis() - 600_000;
    List<Long> sent = LongStream.range(0, 50).map(i -> start + 100 * i).boxed().toList();
    Path directory = Project.newDirectory("files");
    Files.write(directory.resolve("orders"), sent.stream().map(Topic::payload).toList());
    Supplier<Scenario> job = () -> Scenario.ofFiles(directory, () -> sent).parallelism(2);
    ScenarioRun control = withoutAgent(version, job.get());
    ScenarioRun ours = withAgent(version, job.get(), QUIET);
    ours.assertExactThrough(start + 4900);
    control.awaitCaughtUp();
    assertThat(control.firedThrough(start + 4900)).isFalse();
  }

  @FlinkTest(
      value = "A task fails while the broker is asked, and nothing escapes the agent's thread",
      apis = Api.SOURCE)
  void aTaskFails(FlinkVersion version, Api api) {
    Topic topic = topic("failing", 8);
    FlinkCluster flink = SharedServers.withAgent(version);
    Scenario scenario =
        Scenario.of(api, topic)
            .parallelism(8)
            .throwsInOwnThread()
            .flink("pipeline.auto-watermark-interval", "20 ms");
    ScenarioRun run = withAgent(version, scenario, "idle-timeout=1s");
    run.awaitAllIdle();

    topic.sendUnreadable(0);
    Wait.until("the job to fail", () -> run.job().state().equals("FAILED"));
    flink.awaitReleased(run.job());

    // The job's own thread is the control, which shows that an escaped exception is found.
    assertThat(flink.threadsWithUncaughtExceptions())
        .contains(scenario.name())
        .noneMatch(thread -> thread.startsWith("watermark-agent"));
  }

  @FlinkTest(
      value =
          "A connector that wraps SQL's generator gets no `time: Processing` or `maxFutureSkew`",
      apis = Api.SQL)
  void aConnectorWrapsTheGenerator(FlinkVersion version, Api api) {
    Topic topic = topic("wrapped", 2);
    ScenarioRun control = withoutAgent(version, Scenario.of(api, topic).wrappedGenerator());
    ScenarioRun ours =
        withAgent(
            version,
            Scenario.of(api, topic).wrappedGenerator(),
            "time=Processing",
            "max-future-skew=1m",
            IDLE);
    ours.awaitReports(
        says("unsupported/time", "ProcessingTimeInSql")
            .and(says("unsupported/max-future-skew", "NoTimestamps")));
    ours.assertExactThrough(topic.flow(Duration.ofMinutes(-10), 0).now() + 3000);
    control.assertStalled();
  }
}
