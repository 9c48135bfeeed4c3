package dev.watermarkpolicy.cases;

import dev.watermarkpolicy.harness.Api;
import dev.watermarkpolicy.harness.LiveTraffic;
import dev.watermarkpolicy.harness.Scenario;
import dev.watermarkpolicy.harness.ScenarioRun;
import dev.watermarkpolicy.harness.SharedServers;
import dev.watermarkpolicy.harness.Topic;
import dev.watermarkpolicy.kit.Wait;
import java.time.Duration;
import java.util.List;
import java.util.function.LongConsumer;

/** A union of two topics. The one whose event times are steadily behind pauses for 12 s. */
public final class UnionWithOneBehind implements TrafficCase {
  private final Topic ahead = SharedServers.kafka().topic("ahead", 4);
  private final Topic behind = SharedServers.kafka().topic("behind", 4);
  private final Duration aheadOffset;
  private final Duration behindOffset;
  private LongConsumer duringPause = since -> {};

  /** Takes how far each topic's event times run ahead of the clock. */
  public UnionWithOneBehind(Duration aheadOffset, Duration behindOffset) {
    this.aheadOffset = aheadOffset;
    this.behindOffset = behindOffset;
  }

  public static UnionWithOneBehind byFiveMinutes() {
    return new UnionWithOneBehind(Duration.ZERO, Duration.ofMinutes(-5));
  }

  /** The pause lasts until this returns. It is given the event time at which the pause began. */
  public void duringPause(LongConsumer check) {
    duringPause = check;
  }

  @Override
  public Scenario job(Api api) {
    return Scenario.of(api, ahead).unitedWith(behind).parallelism(4).twoPhase();
  }

  @Override
  public long play(List<ScenarioRun> runs) {
    ahead.flow(aheadOffset, 0, 1, 2, 3);
    long pausedAt;
    try (LiveTraffic flow = behind.flow(behindOffset, 0, 1, 2, 3)) {
      long learned = flow.now() + 9000;
      runs.forEach(run -> run.awaitFiredThrough(learned));
      pausedAt = flow.now();
    }
    Wait.sleep(Duration.ofSeconds(12));
    duringPause.accept(pausedAt);
    long last = behind.flow(behindOffset, 0, 1, 2, 3).now() + 5000;
    Wait.sleep(Duration.ofSeconds(6));
    return last;
  }

  @Override
  public void close() {
    ahead.close();
    behind.close();
  }
}
