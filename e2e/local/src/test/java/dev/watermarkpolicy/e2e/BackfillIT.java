package dev.watermarkpolicy.e2e;

import static dev.watermarkpolicy.e2e.MergeChecks.IDLE;
import static dev.watermarkpolicy.e2e.OvertakenBackfill.LIVE;
import static dev.watermarkpolicy.e2e.OvertakenBackfill.PAUSED;
import static dev.watermarkpolicy.e2e.OvertakenBackfill.SLOWER;
import static dev.watermarkpolicy.e2e.OvertakenBackfill.SLOWER_OFFSET;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.watermarkpolicy.harness.Api;
import dev.watermarkpolicy.harness.FlinkVersion;
import dev.watermarkpolicy.harness.LiveTraffic;
import dev.watermarkpolicy.harness.Scenario;
import dev.watermarkpolicy.harness.ScenarioRun;
import dev.watermarkpolicy.harness.Shape;
import dev.watermarkpolicy.harness.SharedServers;
import dev.watermarkpolicy.harness.Topic;
import dev.watermarkpolicy.kit.Project;
import dev.watermarkpolicy.standin.Explained;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Silent partitions in a job that is behind the clock, beside the plain job and Flink's idleness.
 */
class BackfillIT extends FlinkFixture {
  private static final Duration STEP = ofMillis(100);

  @FlinkTest(
      value = "`idleTimeout`: a backfill pauses between a slower one and a live partition",
      apis = {Api.SOURCE, Api.SQL})
  void aPausedBackfillIsSkippedOnlyUpToTheSlowerOne(FlinkVersion version, Api api) {
    Topic topic = topic("backfills", 3);
    Supplier<Scenario> job = () -> Scenario.of(api, topic).parallelism(3);
    LiveTraffic slower = topic.flow(ofHours(-2), 1);
    ScenarioRun ours = withAgent(version, job.get(), IDLE);
    ScenarioRun flinks = withoutAgent(version, job.get().flinkIdleness(ofSeconds(3)));
    ScenarioRun plain = withoutAgent(version, job.get());
    List<ScenarioRun> skipping = List.of(ours, flinks);
    skipping.forEach(run -> run.awaitFiredThrough(slower.now()));

    long anHourAgo = System.currentTimeMillis() - ofHours(1).toMillis();
    topic.fill(anHourAgo, STEP, 100, 2);
    topic.flow(0);
    long pauseEnds = slower.now() + 7000;
    skipping.forEach(run -> run.awaitFiredThrough(pauseEnds));
    ours.awaitMetric(".subtaskIdle", 1);

    topic.fill(anHourAgo + 10_000, STEP, 600, 2);
    long last = topic.flow(2).now();
    skipping.forEach(ScenarioRun::awaitCaughtUp);
    slower.close();
    topic.flow(1);
    Stream.of(ours, flinks, plain).forEach(run -> run.assertExactThrough(last));
  }

  @FlinkTest(
      value =
          "`idleTimeout`: a backfill pauses in the subtask of a live partition, and is overtaken",
      apis = {Api.SOURCE, Api.SQL})
  void aSubtaskSkipsItsPausedPartitionOnlyUpToTheOtherSubtasks(FlinkVersion version, Api api) {
    Topic topic = topic("shared-subtask", 3);
    assertThat(topic.subtaskOf(PAUSED, 2)).isEqualTo(topic.subtaskOf(LIVE, 2));
    Supplier<Scenario> job =
        () ->
            api == Api.SQL
                ? Scenario.of(api, topic).parallelism(2)
                : Scenario.of(api, topic).parallelism(2).shuffles(1);
    ScenarioRun ours = withAgent(version, job.get(), IDLE);
    ScenarioRun flinks = withoutAgent(version, job.get().flinkIdleness(ofSeconds(3)));
    ScenarioRun plain = withoutAgent(version, job.get());

    long last =
        OvertakenBackfill.play(
            topic, topic, List.of(ours, flinks), ScenarioRun::awaitWatermarkAbove, () -> {});
    ours.assertExactThrough(last);
    plain.assertExactThrough(last);
    flinks.assertLoses(last);
  }

  /** Watermarks are not in state, so the restored job takes the paused partition for unwritten. */
  @FlinkTest(
      value = "`idleTimeout`: a job is restored while a backfill pauses beside a live partition",
      apis = {Api.SOURCE, Api.SQL})
  void aRestoredSubtaskSkipsItsPausedPartitionOnlyUpToTheOtherSubtasks(
      FlinkVersion version, Api api) {
    Topic topic = topic("restored-backfill", 3);
    Supplier<Scenario> job = () -> Scenario.of(api, topic).parallelism(2);
    List<ScenarioRun> runs =
        Arrays.asList(
            withAgent(version, job.get(), IDLE),
            withoutAgent(version, job.get().flinkIdleness(ofSeconds(3))));

    Runnable restoreBoth =
        () -> {
          runs.set(0, restart(SharedServers.withAgent(version), runs.get(0)));
          runs.set(1, restart(SharedServers.withoutAgent(version), runs.get(1)));
          long pauseEnds = System.currentTimeMillis() + SLOWER_OFFSET.toMillis() + 5000;
          runs.forEach(run -> run.awaitWatermarkAbove(pauseEnds));
        };
    long last =
        OvertakenBackfill.play(topic, topic, runs, ScenarioRun::awaitWatermarkAbove, restoreBoth);
    runs.get(0).assertExactThrough(last);
    runs.get(1).assertLoses(last);
  }

  @FlinkTest(
      value = "`idleTimeout`: a backfill pauses in a join, and the join's other input overtakes it",
      apis = Api.SOURCE)
  void aJoinsInputSkipsItsPausedSubtaskOnlyUpToTheOtherInput(FlinkVersion version, Api api) {
    Topic left = topic("left", 3);
    Topic right = topic("right", 2);
    // Partition 1 of the left topic and partition 0 of the right one stay empty for a long time.
    Supplier<Scenario> job = () -> Scenario.of(Shape.INTERVAL_JOIN, left, right).parallelism(2);
    ScenarioRun ours = withAgent(version, job.get().secondSettings(IDLE), IDLE);
    ScenarioRun flinks = withoutAgent(version, job.get().flinkIdleness(ofSeconds(3)));
    ScenarioRun plain = withoutAgent(version, job.get());

    long last =
        OvertakenBackfill.play(
            left,
            right,
            List.of(ours, flinks),
            BackfillIT::awaitJoinAbove,
            () -> assertOnlyTheSecondSourceLags(ours));
    left.flow(SLOWER);
    right.flow(LIVE);
    Explaining.assertExact(ours, last);
    Explaining.assertExact(plain, last);
    awaitJoinAbove(flinks, last);
    assertThat(flinks.results(last)).hasSizeLessThan(flinks.expected(last).size());
  }

  @FlinkTest(
      value =
          "`idleTimeout`: a backfill in a later union holds a keyed function back, but no window",
      apis = Api.SOURCE)
  void onlyAnOperatorWithoutTimersWaitsForALaterInput(FlinkVersion version, Api api) {
    Topic first = topic("first", 3);
    Topic second = topic("second", 2);
    Supplier<Scenario> job = () -> Scenario.of(api, first).unitedWith(second).parallelism(2);
    ScenarioRun ours = withAgent(version, job.get().keyedFunction().secondSettings(IDLE), IDLE);
    ScenarioRun flinks =
        withoutAgent(version, job.get().keyedFunction().flinkIdleness(ofSeconds(3)));
    ScenarioRun windowed = withAgent(version, job.get().heldInWindows().secondSettings(IDLE), IDLE);

    Runnable firstWindowsFollowTheClock =
        () -> awaitOutputAbove(windowed, "Tumbling", System.currentTimeMillis());
    long last =
        OvertakenBackfill.play(
            first,
            second,
            List.of(ours, flinks),
            ScenarioRun::awaitWatermarkAbove,
            firstWindowsFollowTheClock);
    ours.assertExactThrough(last);
    flinks.assertLoses(last);
  }

  /** Flink's gauge of a join's input watermark shows a skipped input's old value. */
  private static void awaitJoinAbove(ScenarioRun run, long time) {
    awaitOutputAbove(run, "Join", time);
  }

  /** Waits for both subtasks of an operator whose name contains this. */
  private static void awaitOutputAbove(ScenarioRun run, String operator, long time) {
    Predicate<String> gauge = id -> id.contains(operator) && id.endsWith(".currentOutputWatermark");
    run.job()
        .await(
            () ->
                operator
                    + " above "
                    + time
                    + " in "
                    + run.job().metrics(id -> id.endsWith(".currentOutputWatermark")),
            () ->
                run.job().metrics(gauge).values().stream()
                        .filter(it -> Long.parseLong(it) > time)
                        .count()
                    >= 2);
  }

  /** The first source's watermark is just as far behind, but only because it is held back. */
  private static void assertOnlyTheSecondSourceLags(ScenarioRun run) {
    Explained said = Explaining.untilProblem(run, Explaining.TIGHT, "LagOverBudget");
    assertThat(said.diagnoses())
        .contains(run.right().name())
        .doesNotContain("source " + run.left().name());
  }

  @FlinkTest(
      value = "`idleTimeout`: a backfill with one partition a minute behind pauses as a whole",
      apis = {Api.SOURCE, Api.SQL_ASSIGNER})
  void partitionsThatPauseTogetherAreNotSkipped(FlinkVersion version, Api api) {
    Topic topic = topic("paused", 4);
    ScenarioRun ours = withAgent(version, job(api, topic), "idle-timeout=6s");
    ScenarioRun flinks = withoutAgent(version, job(api, topic).flinkIdleness(ofSeconds(3)));
    ScenarioRun plain = withoutAgent(version, job(api, topic));
    ours.awaitAllIdle();
    flinks.job().awaitRunning();

    long start = System.currentTimeMillis() - ofHours(1).toMillis();
    sendWithLastBehind(topic, start, 0, 30);
    ours.awaitCaughtUp();
    ours.job().await("9 s of silence in every partition", () -> shortestSilence(ours) >= 9000);
    flinks.awaitFiredThrough(start + 20_000);

    sendWithLastBehind(topic, start, 30, 150);
    ours.assertExactThrough(start + 60_000);
    plain.assertExactThrough(start + 60_000);
    flinks.assertLoses(start + 60_000);
  }

  private static void sendWithLastBehind(Topic topic, long start, int fromSecond, int toSecond) {
    for (int second = fromSecond; second < toSecond; second++) {
      for (int partition = 0; partition < 4; partition++) {
        topic.send(partition, start + 1000L * second - (partition == 3 ? 60_000 : 0));
      }
    }
    topic.flush();
  }

  /** Of the partitions that have had a record; 0 while any has had none. */
  private static long shortestSilence(ScenarioRun run) {
    return run.job().gauges(".watermarkPolicy.traffic").stream()
        .flatMap(traffic -> traffic.path("splits").valueStream())
        .mapToLong(split -> split.has("watermark") ? split.path("silentMs").asLong() : 0)
        .min()
        .orElse(0);
  }

  @FlinkTest(
      value = "`idleTimeout`: a partition stops while slow work keeps the job behind",
      apis = Api.SOURCE)
  void theJobsOwnLagIsNotTakenForThePartitionsUsualDelay(FlinkVersion version, Api api) {
    Topic topic = topic("slow", 2);
    Path slow = Project.newDirectory("slow").resolve("while-this-exists");
    // Each subtask can then read only slightly faster than its partition is written.
    Supplier<Scenario> job =
        () -> Scenario.of(api, topic).parallelism(2).chainedWorkWhile(slow, ofMillis(90));
    ScenarioRun ours = withAgent(version, job.get(), IDLE);
    ScenarioRun flinks = withoutAgent(version, job.get().flinkIdleness(ofSeconds(3)));
    LiveTraffic traffic = topic.flow(0, 1);
    List<ScenarioRun> runs = List.of(ours, flinks);
    runs.forEach(run -> run.awaitFiredThrough(traffic.now()));

    Project.write(slow, "");
    long burst = traffic.now();
    topic.fill(burst, Duration.ZERO, 130, 0, 1);
    ours.awaitFiredThrough(burst + 9000);
    assertThat(traffic.now() - ours.job().watermark()).isGreaterThan(9000);
    traffic.hold(1);
    long stopped = traffic.now();
    Project.delete(slow);

    for (ScenarioRun run : runs) {
      run.awaitFiredThrough(stopped + 1000);
      run.job()
          .await("windows that follow the clock", () -> run.firedThrough(traffic.now() - 4000));
    }
    ours.assertExactThrough(stopped + 1000);
  }
}
