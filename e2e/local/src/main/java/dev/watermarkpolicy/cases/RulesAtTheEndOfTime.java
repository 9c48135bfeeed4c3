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

/** A broadcast stream stamps its records {@code Long.MAX_VALUE}, and the events pause for 16 s. */
public final class RulesAtTheEndOfTime implements TrafficCase {
  private final Topic events = SharedServers.kafka().topic("events", 4);
  private final Topic rules = SharedServers.kafka().topic("rules", 1);

  @Override
  public Scenario job(Api api) {
    return Scenario.of(api, events)
        .withRules(rules, Scenario.RuleWatermarks.END_OF_TIME)
        .parallelism(4);
  }

  @Override
  public long play(List<ScenarioRun> runs) {
    rules.send(0, 1);
    try (LiveTraffic flow = events.flow(0, 1, 2, 3)) {
      long first = flow.now() + 2000;
      runs.forEach(run -> run.awaitFiredThrough(first));
    }
    Wait.sleep(Duration.ofSeconds(16));
    return events.flow(0, 1, 2, 3).now() + 3000;
  }

  @Override
  public void close() {
    events.close();
  }
}
