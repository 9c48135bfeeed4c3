package dev.watermarkpolicy.e2e;

import static dev.watermarkpolicy.e2e.Runs.assertExactThrough;
import static dev.watermarkpolicy.e2e.Runs.awaitWatermark;
import static dev.watermarkpolicy.e2e.Runs.withAgent;
import static dev.watermarkpolicy.e2e.Runs.withoutAgent;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.watermarkpolicy.harness.Api;
import dev.watermarkpolicy.harness.FlinkJob;
import dev.watermarkpolicy.harness.FlinkVersion;
import dev.watermarkpolicy.harness.Scenario;
import dev.watermarkpolicy.harness.ScenarioRun;
import dev.watermarkpolicy.harness.SharedServers;
import dev.watermarkpolicy.harness.Topic;
import dev.watermarkpolicy.kit.Project;
import dev.watermarkpolicy.kit.Wait;
import java.util.Map;

/** The last watermark comes when the job ends, idle or not, and never before. */
class EndOfTimeIT {
  private final long start = System.currentTimeMillis() - 200_000;

  @FlinkTest(
      value = "`idleTimeout`: spare subtasks that finish do not end event time",
      apis = Api.SOURCE)
  void spareSubtasksFinish(FlinkVersion version, Api api) {
    finishThenGoIdle(version, api, Scenario.Finished.SPARE_SUBTASKS);
  }

  @FlinkTest(
      value = "`idleTimeout`: a union with a finished source does not end event time",
      apis = Api.SOURCE)
  void aUnionWithAFinishedSource(FlinkVersion version, Api api) {
    finishThenGoIdle(version, api, Scenario.Finished.UNION);
  }

  @FlinkTest(
      value = "`idleTimeout`: a finished second input does not end event time",
      apis = Api.SOURCE)
  void aConnectionToAFinishedSource(FlinkVersion version, Api api) {
    finishThenGoIdle(version, api, Scenario.Finished.CONNECT);
  }

  @FlinkTest(
      value = "`idleTimeout`: a job that is drained while idle fires its last windows",
      apis = Api.SOURCE)
  void drainedWhileIdle(FlinkVersion version, Api api) {
    try (Topic topic = SharedServers.kafka().topic("drained", 1);
        ScenarioRun control =
            withoutAgent(version, Scenario.of(api, topic).flinkIdleness(ofSeconds(1)));
        ScenarioRun ours = withAgent(version, Scenario.of(api, topic), "idle-timeout=1s")) {
      topic.send(0, start);
      awaitWatermark(control, api, start - 1000);
      awaitWatermark(ours, api, start - 1000);
      awaitIdle(ours);
      Wait.sleep(ofSeconds(2));

      drain(control.job());
      drain(ours.job());
      assertThat(ours.counts(start).exact()).isTrue();
      assertThat(control.windows()).isEmpty();
    }
  }

  private void finishThenGoIdle(FlinkVersion version, Api api, Scenario.Finished how) {
    try (Topic topic = SharedServers.kafka().topic("finished", 1)) {
      topic.send(0, start);
      int subtasks = how == Scenario.Finished.SPARE_SUBTASKS ? 2 : 1;
      try (ScenarioRun control =
              withoutAgent(
                  version,
                  Scenario.of(api, topic)
                      .parallelism(subtasks)
                      .finished(how)
                      .flinkIdleness(ofSeconds(1)));
          ScenarioRun ours =
              withAgent(
                  version,
                  Scenario.of(api, topic).parallelism(subtasks).finished(how),
                  "idle-timeout=1s")) {
        control
            .job()
            .await(() -> "the end of time", () -> control.job().watermark() == Long.MAX_VALUE);
        awaitWatermark(ours, api, start - 1000);
        awaitIdle(ours);

        topic.fill(start + 1000, ofSeconds(1), 10, 0);
        assertExactThrough(ours, start + 7000);
        awaitWatermark(ours, api, start + 9000);
        control.awaitCaughtUp();
        assertThat(control.counts(start + 7000).lost()).isGreaterThanOrEqualTo(7);
      }
    }
  }

  private static void awaitIdle(ScenarioRun run) {
    run.job()
        .await(
            () -> "an idle subtask",
            () -> run.job().metrics(id -> id.endsWith(".subtaskIdle")).containsValue("1"));
  }

  private static void drain(FlinkJob job) {
    String target = Project.newDirectory("savepoint").toUri().toString();
    job.rest()
        .send(
            "POST",
            "/jobs/" + job.id() + "/stop",
            Map.of("targetDirectory", target, "drain", true));
    job.await(() -> "the job to finish", () -> job.state().equals("FINISHED"));
  }
}
