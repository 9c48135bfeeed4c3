package dev.watermarkpolicy.cases;

import dev.watermarkpolicy.harness.Api;
import dev.watermarkpolicy.harness.Scenario;
import dev.watermarkpolicy.harness.ScenarioRun;
import dev.watermarkpolicy.harness.SharedServers;
import dev.watermarkpolicy.harness.Topic;
import dev.watermarkpolicy.kit.Wait;
import java.time.Duration;
import java.util.List;

/** Four subtasks fall silent, and then one flush brings each a minute of events; twelve times. */
public final class Bursts implements TrafficCase {
  private static final int SUBTASKS = 4;

  private final Topic topic = SharedServers.kafka().topic("bursts", SUBTASKS);

  @Override
  public Scenario job(Api api) {
    return Scenario.of(api, topic).parallelism(SUBTASKS).twoPhase();
  }

  @Override
  public long play(List<ScenarioRun> runs) {
    long time = System.currentTimeMillis() - Duration.ofHours(1).toMillis();
    for (int flush = 0; flush < 12; flush++) {
      Wait.sleep(Duration.ofSeconds(4));
      for (int second = 0; second < 60; second++) {
        time += 1000;
        for (int partition = 0; partition < SUBTASKS; partition++) {
          topic.send(partition, time);
        }
      }
      topic.flush();
    }
    return time - 3000;
  }
}
