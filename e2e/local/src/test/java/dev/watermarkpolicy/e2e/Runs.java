package dev.watermarkpolicy.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.watermarkpolicy.harness.Api;
import dev.watermarkpolicy.harness.FlinkVersion;
import dev.watermarkpolicy.harness.Scenario;
import dev.watermarkpolicy.harness.ScenarioRun;
import dev.watermarkpolicy.harness.SharedServers;
import dev.watermarkpolicy.harness.Topic;
import dev.watermarkpolicy.harness.WindowCounts;
import java.util.function.Predicate;

/** What most tests do with a job. */
final class Runs {
  private Runs() {}

  /**
   * A job over four partitions in which each has a watermark of its own. A source keeps one for
   * each partition it reads; an assigner only does so when it has a subtask for each.
   */
  static Scenario job(Api api, Topic topic) {
    boolean assigner = api == Api.ASSIGNER || api == Api.SQL_ASSIGNER;
    return Scenario.of(api, topic).parallelism(assigner ? 4 : 2);
  }

  static ScenarioRun withoutAgent(FlinkVersion version, Scenario scenario) {
    return SharedServers.withoutAgent(version).run(scenario);
  }

  static ScenarioRun withAgent(FlinkVersion version, Scenario scenario, String... settings) {
    return SharedServers.withAgent(version).run(scenario.settings(settings));
  }

  static Predicate<JsonNode> says(String field, Object value) {
    return report -> report.at("/" + field).asText().equals(value.toString());
  }

  static void assertExactThrough(ScenarioRun run, long eventTime) {
    WindowCounts counts = run.awaitFiredThrough(eventTime);
    assertThat(counts.exact()).as("%s", counts).isTrue();
  }

  static void assertLoses(ScenarioRun run, long eventTime) {
    assertThat(run.awaitFiredThrough(eventTime).lost()).isPositive();
  }

  /** The job has read every record, and still has no result. */
  static void assertStalled(ScenarioRun run) {
    run.awaitCaughtUp();
    assertThat(run.windows()).isEmpty();
  }

  /** DataStream's watermarks are one millisecond behind SQL's for the same bound. */
  static void awaitWatermark(ScenarioRun run, Api api, long newestLessBound) {
    long expected = api.isSql() ? newestLessBound : newestLessBound - 1;
    run.job()
        .await(
            () -> "watermark " + expected + ", not " + run.job().watermark(),
            () -> run.job().watermark() >= expected);
    assertThat(run.job().watermark()).isEqualTo(expected);
  }

  static void sendToAll(Topic topic, long eventTime) {
    for (int partition = 0; partition < 4; partition++) {
      topic.send(partition, eventTime);
    }
  }
}
