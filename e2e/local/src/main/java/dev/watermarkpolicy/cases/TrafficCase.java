package dev.watermarkpolicy.cases;

import dev.watermarkpolicy.harness.Api;
import dev.watermarkpolicy.harness.Scenario;
import dev.watermarkpolicy.harness.ScenarioRun;
import java.util.List;

/** One kind of job, and the traffic that tries it. Any number of jobs can read that traffic. */
public interface TrafficCase extends AutoCloseable {
  Scenario job(Api api);

  /** Writes the traffic for these running jobs, and gives the last event time to judge them by. */
  long play(List<ScenarioRun> runs);

  /** Stops any live traffic. */
  @Override
  default void close() {}
}
