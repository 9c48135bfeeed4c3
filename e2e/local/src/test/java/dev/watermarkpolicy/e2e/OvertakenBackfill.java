package dev.watermarkpolicy.e2e;

import dev.watermarkpolicy.harness.LiveTraffic;
import dev.watermarkpolicy.harness.ScenarioRun;
import dev.watermarkpolicy.harness.Topic;
import java.time.Duration;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * Traffic in which one partition is live, one pauses 50 minutes behind, and one flows 100 minutes
 * behind. The paused one wakes, and the slower one then catches up with it.
 */
final class OvertakenBackfill {
  // The partitions.
  static final int LIVE = 0;
  static final int SLOWER = 1;
  static final int PAUSED = 2;

  static final Duration SLOWER_OFFSET = Duration.ofMinutes(-100);

  private static final Duration STEP = Duration.ofMillis(100);
  private static final Duration PAUSED_OFFSET = Duration.ofMinutes(-50);

  private OvertakenBackfill() {}

  /** Returns the event time up to which the first of the jobs can be checked. */
  static long play(
      Topic topic,
      Topic slowerTopic,
      List<ScenarioRun> skipping,
      BiConsumer<ScenarioRun, Long> awaitWatermarkAbove,
      Runnable duringPause) {
    LiveTraffic slower = slowerTopic.flow(SLOWER_OFFSET, SLOWER);
    skipping.forEach(run -> awaitWatermarkAbove.accept(run, slower.now()));

    topic.fill(System.currentTimeMillis() + PAUSED_OFFSET.toMillis() - 10_000, STEP, 100, PAUSED);
    topic.flow(LIVE);
    long pauseEnds = slower.now() + 7000;
    skipping.forEach(run -> awaitWatermarkAbove.accept(run, pauseEnds));
    duringPause.run();

    LiveTraffic woken = topic.flow(PAUSED_OFFSET, PAUSED);
    long wokeAt = slower.now();
    skipping.forEach(run -> awaitWatermarkAbove.accept(run, wokeAt + 1000));
    slower.close();
    long overtakenAt = woken.now();
    slowerTopic.fill(overtakenAt, STEP, 100, SLOWER);
    slowerTopic.flow(SLOWER);
    awaitWatermarkAbove.accept(skipping.get(0), overtakenAt + 5000);
    return overtakenAt + 4000;
  }
}
