package dev.watermarkpolicy.e2e;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.watermarkpolicy.harness.Api;
import dev.watermarkpolicy.harness.FlinkJob;
import dev.watermarkpolicy.harness.FlinkVersion;
import dev.watermarkpolicy.harness.Scenario;
import dev.watermarkpolicy.harness.ScenarioRun;
import dev.watermarkpolicy.harness.Topic;
import dev.watermarkpolicy.kit.Project;
import dev.watermarkpolicy.kit.Wait;
import java.util.Map;
import java.util.function.Supplier;

/** The last watermark comes when the job ends, idle or not, and never before. */
class EndOfTimeIT extends FlinkFixture {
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
    Topic topic = topic("drained", 1);
    ScenarioRun control =
        withoutAgent(version, Scenario.of(api, topic).flinkIdleness(ofSeconds(1)));
    ScenarioRun ours = withAgent(version, Scenario.of(api, topic), "idle-timeout=1s");
    topic.send(0, start);
    control.awaitWatermark(start - 1000);
    ours.awaitWatermark(start - 1000);
    ours.awaitMetric(".subtaskIdle", 1);
    Wait.sleep(ofSeconds(2));

    drain(control.job());
    drain(ours.job());
    assertThat(ours.counts(start).exact()).isTrue();
    assertThat(control.windows()).isEmpty();
  }

  private void finishThenGoIdle(FlinkVersion version, Api api, Scenario.Finished how) {
    Topic topic = topic("finished", 1);
    topic.send(0, start);
    int subtasks = how == Scenario.Finished.SPARE_SUBTASKS ? 2 : 1;
    Supplier<Scenario> job = () -> Scenario.of(api, topic).parallelism(subtasks).finished(how);
    ScenarioRun control = withoutAgent(version, job.get().flinkIdleness(ofSeconds(1)));
    ScenarioRun ours = withAgent(version, job.get(), "idle-timeout=1s");
    control.job().await("the end of time", () -> control.job().watermark() == Long.MAX_VALUE);
    ours.awaitWatermark(start - 1000);
    ours.awaitMetric(".subtaskIdle", 1);

    topic.fill(start + 1000, ofSeconds(1), 10, 0);
    ours.assertExactThrough(start + 7000);
    ours.awaitWatermark(start + 9000);
    assertThat(control.lostOnceCaughtUp(start + 7000)).isGreaterThanOrEqualTo(7);
  }

  private static void drain(FlinkJob job) {
    String target = Project.newDirectory("savepoint").toUri().toString();
    var request = Map.of("targetDirectory", target, "drain", true);
    job.rest().send("POST", "/jobs/" + job.id() + "/stop", request);
    job.await("the job to finish", () -> job.state().equals("FINISHED"));
  }
}
