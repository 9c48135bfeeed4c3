package dev.watermarkpolicy.e2e;

import static dev.watermarkpolicy.e2e.FlinkFixture.LONG_RUNNING;
import static dev.watermarkpolicy.e2e.MergeChecks.IDLE;
import static dev.watermarkpolicy.e2e.MergeChecks.LAG;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.watermarkpolicy.cases.FrozenTaskManager;
import dev.watermarkpolicy.cases.UnionWithOneBehind;
import dev.watermarkpolicy.harness.Api;
import dev.watermarkpolicy.harness.FlinkCluster;
import dev.watermarkpolicy.harness.FlinkVersion;
import dev.watermarkpolicy.harness.LiveTraffic;
import dev.watermarkpolicy.harness.Scenario;
import dev.watermarkpolicy.harness.ScenarioRun;
import dev.watermarkpolicy.harness.SharedServers;
import dev.watermarkpolicy.harness.TaskManagerOptions;
import dev.watermarkpolicy.harness.Topic;
import dev.watermarkpolicy.kit.Child;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Order;

/** Jobs whose subtasks are spread over two TaskManagers, so that idle markers cross a network. */
@Order(LONG_RUNNING)
class TwoTaskManagersIT extends FlinkFixture {
  @FlinkTest(
      value = "`idleTimeout`: two TaskManagers, with a freeze of 15 s and a paused backfill",
      apis = Api.SOURCE)
  void bothHaveTheAgent(FlinkVersion version, Api api) {
    FlinkCluster cluster =
        closeLater(
            FlinkCluster.of(
                version, TaskManagerOptions.withAgent(), TaskManagerOptions.withAgent()));
    // First, while the TaskManagers are evenly loaded and every job is certain to be spread.
    Topic backfill = topic("backfill", 3);
    ScenarioRun spread = closeLater(cluster.run(backfillJob(api, backfill).settings(IDLE)));
    assertThat(spread.job().taskManagersOfSource()).doesNotHaveDuplicates();
    try (FrozenTaskManager frozen = new FrozenTaskManager(cluster)) {
      ScenarioRun control = frozen.start(api, job -> job.flinkIdleness(ofSeconds(3)));
      ScenarioRun ours = frozen.start(api, job -> job.settings(IDLE, LAG));
      long last = frozen.play(List.of(control, ours));
      ours.assertExactThrough(last);
      control.assertLoses(last);
    }
    MergeChecks checks = new MergeChecks(cluster, SharedServers.withoutAgent(version));
    Stream.<Runnable>of(
            () -> checks.bursts(api),
            () -> overtakePausedBackfill(version, api, spread),
            () -> checks.union(api, UnionWithOneBehind.byFiveMinutes()),
            () -> checks.rulesAtTheEndOfTime(api))
        .map(check -> CompletableFuture.runAsync(check, task -> new Thread(task).start()))
        .toList()
        .forEach(CompletableFuture::join);
  }

  private static Scenario backfillJob(Api api, Topic topic) {
    return Scenario.of(api, topic).parallelism(2).shuffles(1);
  }

  /** One TaskManager reads the paused and the live partition, and the other the slower one. */
  private void overtakePausedBackfill(FlinkVersion version, Api api, ScenarioRun ours) {
    Topic topic = ours.left();
    ScenarioRun flinks = withoutAgent(version, backfillJob(api, topic).flinkIdleness(ofSeconds(3)));
    long last =
        OvertakenBackfill.play(
            topic, topic, List.of(ours, flinks), ScenarioRun::awaitWatermarkAbove, () -> {});
    ours.assertExactThrough(last);
    flinks.assertLoses(last);
  }

  @FlinkTest(
      value = "`idleTimeout`: one of two TaskManagers lacks the agent, and nothing is lost",
      apis = Api.SOURCE)
  void oneLacksTheAgent(FlinkVersion version, Api api) {
    FlinkCluster cluster = closeLater(FlinkCluster.withAgent(version));
    Topic topic = topic("mixed", 4);
    String withAgent = cluster.taskManagers().keySet().iterator().next();
    cluster.startTaskManager(Child.FRUGAL);
    // The shuffle puts a task without the agent between every source and the window.
    Supplier<Scenario> job =
        () -> Scenario.of(api, topic).parallelism(4).downstreamWork(Duration.ZERO);
    ScenarioRun ours = closeLater(cluster.run(job.get().settings(IDLE, LAG)));
    ScenarioRun control = withoutAgent(version, job.get().flinkIdleness(ofSeconds(3)));
    List<String> readers = ours.job().taskManagersOfSource();
    IntPredicate hasAgent = p -> readers.get(topic.subtaskOf(p, 4)).equals(withAgent);
    int[] silent = IntStream.range(0, 4).filter(hasAgent).toArray();
    assertThat(silent).hasSize(2);
    LiveTraffic flow = topic.flow(IntStream.range(0, 4).filter(hasAgent.negate()).toArray());
    control.awaitFiredThrough(flow.now() + 8000);
    // A task without the agent sees no progress in an idle marker, and so waits.
    assertThat(ours.windows()).isEmpty();

    ours.assertExactThrough(topic.flow(silent).now() + 3000);
  }
}
