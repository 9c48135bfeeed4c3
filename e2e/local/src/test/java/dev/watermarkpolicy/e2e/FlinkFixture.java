package dev.watermarkpolicy.e2e;

import dev.watermarkpolicy.harness.Api;
import dev.watermarkpolicy.harness.FlinkCluster;
import dev.watermarkpolicy.harness.FlinkVersion;
import dev.watermarkpolicy.harness.Scenario;
import dev.watermarkpolicy.harness.ScenarioRun;
import dev.watermarkpolicy.harness.Shape;
import dev.watermarkpolicy.harness.SharedServers;
import dev.watermarkpolicy.harness.Topic;
import java.util.ArrayDeque;
import java.util.Deque;
import org.junit.jupiter.api.AfterEach;

/** The topics, jobs and servers of one test, which are closed when it ends, the newest first. */
abstract class FlinkFixture {
  /**
   * The {@code @Order} of a class with long tests. These start first, so that none runs on alone.
   */
  static final int LONG_RUNNING = 1;

  private final Deque<AutoCloseable> opened = new ArrayDeque<>();

  /**
   * A job over four partitions in which each has a watermark of its own. A source keeps one for
   * each partition it reads; an assigner only does so when it has a subtask for each.
   */
  static Scenario job(Api api, Topic topic) {
    boolean assigner = api == Api.ASSIGNER || api == Api.SQL_ASSIGNER;
    return Scenario.of(api, topic).parallelism(assigner ? 4 : 2);
  }

  Topic topic(String prefix, int partitions) {
    return closeLater(SharedServers.kafka().topic(prefix, partitions));
  }

  ScenarioRun withAgent(FlinkVersion version, Scenario scenario, String... settings) {
    return closeLater(Runs.withAgent(version, scenario, settings));
  }

  ScenarioRun withoutAgent(FlinkVersion version, Scenario scenario) {
    return closeLater(Runs.withoutAgent(version, scenario));
  }

  /** A job of this shape, on two new topics of two partitions each. */
  Scenario scenario(Shape shape) {
    return Scenario.of(shape, topic("left", 2), topic("right", 2));
  }

  ScenarioRun shape(FlinkVersion version, Shape shape) {
    return withAgent(version, scenario(shape));
  }

  ScenarioRun restore(FlinkCluster flink, ScenarioRun stopped, String savepoint) {
    return closeLater(flink.restore(stopped, savepoint));
  }

  /** Stops the job with a savepoint, and starts it again from there. */
  ScenarioRun restart(FlinkCluster flink, ScenarioRun run) {
    return restore(flink, run, run.job().stopWithSavepoint());
  }

  <T extends AutoCloseable> T closeLater(T resource) {
    opened.addLast(resource);
    return resource;
  }

  /** A resource that fails to close does not keep the others open. */
  @AfterEach
  void closeAll() throws Exception {
    if (!opened.isEmpty()) {
      try (AutoCloseable unused = opened.removeFirst()) {
        closeAll();
      }
    }
  }
}
