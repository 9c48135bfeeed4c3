package dev.watermarkpolicy.e2e;

import static dev.watermarkpolicy.e2e.MergeChecks.IDLE;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.watermarkpolicy.harness.Api;
import dev.watermarkpolicy.harness.FlinkVersion;
import dev.watermarkpolicy.harness.LateCopies;
import dev.watermarkpolicy.harness.Scenario;
import dev.watermarkpolicy.harness.ScenarioRun;
import dev.watermarkpolicy.harness.SideBySide;
import dev.watermarkpolicy.harness.Topic;
import java.util.List;
import java.util.function.Supplier;

/** The agent's messages share a task's network buffers with the job's records. */
class BackpressureIT extends FlinkFixture {
  /** Each checkpoint closes a buffer on each channel. This many would use up all of a task's. */
  private static final int CHECKPOINTS = 30;

  /** At 500 ms each, the next task needs minutes for the first network buffer of these. */
  private static final int RECORDS = 3000;

  /** The size of a few hundred records on the network. */
  private static final long BACKLOG_BYTES = 4000;

  @FlinkTest(
      value = "`idleTimeout`, `lateRecords: Keep`: unaligned checkpoints go on under backpressure",
      apis = Api.SOURCE)
  void aSilentSubtaskDoesNotHoldUpUnalignedCheckpoints(FlinkVersion version, Api api) {
    Topic topic = topic("backpressured", 2);
    LateCopies.create(topic.broker(), topic);
    Supplier<Scenario> job =
        () ->
            Scenario.of(api, topic)
                .parallelism(2)
                .downstreamWork(ofMillis(500))
                .flink("execution.checkpointing.interval", "500ms")
                .flink("execution.checkpointing.unaligned.enabled", "true");
    topic.fill(System.currentTimeMillis() - 600_000, ofMillis(1), RECORDS, 1);
    List<ScenarioRun> runs =
        List.of(
            withoutAgent(version, job.get()),
            withAgent(version, job.get(), IDLE),
            withAgent(version, job.get(), "late-records=Keep"));

    assertThat(SideBySide.map(runs, BackpressureIT::bytesInFlightAfterManyCheckpoints))
        .allSatisfy(bytes -> assertThat(bytes).isGreaterThan(BACKLOG_BYTES));
  }

  private static long bytesInFlightAfterManyCheckpoints(ScenarioRun run) {
    run.job().await("a backlog", () -> run.job().bytesInFlightAtCheckpoint() > BACKLOG_BYTES);
    run.job().awaitCheckpoints(CHECKPOINTS);
    return run.job().bytesInFlightAtCheckpoint();
  }
}
