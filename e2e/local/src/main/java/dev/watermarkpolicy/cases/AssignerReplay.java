package dev.watermarkpolicy.cases;

import dev.watermarkpolicy.harness.Api;
import dev.watermarkpolicy.harness.Scenario;
import dev.watermarkpolicy.harness.ScenarioRun;
import dev.watermarkpolicy.harness.SharedServers;
import dev.watermarkpolicy.harness.Topic;
import java.time.Duration;
import java.util.List;

/** One subtask replays four partitions, and its watermarks are assigned after the source. */
public final class AssignerReplay implements TrafficCase {
  private final Topic topic = SharedServers.kafka().topic("assigned", 4);
  private final long start = System.currentTimeMillis() - 600_000;

  public AssignerReplay() {
    topic.fill(start, Duration.ofMillis(10), 3000, 0, 1, 2, 3);
    topic.fill(start + 40_000, Duration.ZERO, 1, 0, 1, 2, 3);
  }

  @Override
  public Scenario job(Api api) {
    return Scenario.of(api, topic).chainedWork(Duration.ofMillis(1));
  }

  @Override
  public long play(List<ScenarioRun> runs) {
    runs.forEach(ScenarioRun::awaitCaughtUp);
    return start + 29_990;
  }
}
