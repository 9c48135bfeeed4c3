package dev.watermarkpolicy.bench;

import dev.watermarkpolicy.harness.Api;
import dev.watermarkpolicy.harness.FlinkVersion;
import dev.watermarkpolicy.harness.LateCopies;
import dev.watermarkpolicy.harness.Markdown;
import dev.watermarkpolicy.harness.Scenario;
import dev.watermarkpolicy.harness.ScenarioRun;
import dev.watermarkpolicy.harness.SharedServers;
import dev.watermarkpolicy.harness.Topic;
import dev.watermarkpolicy.harness.WindowCounts;
import java.util.List;

/**
 * What becomes of the records of an outage that nobody declared, with and without {@code
 * lateRecords: Keep}.
 */
public final class LateRecordsBenchmark {
  private LateRecordsBenchmark() {}

  public static void main(String[] args) {
    List<String> header =
        List.of(
            "`lateRecords`", "Records", "Missing from the results", "In the late topic", "Gone");
    Markdown.publish("remedies.md", "late-records", List.of(header, play("Drop"), play("Keep")));
    System.exit(0);
  }

  private static List<String> play(String setting) {
    try (Topic topic = SharedServers.kafka().topic("outage", 4)) {
      LateCopies copies = LateCopies.create(SharedServers.kafka(), topic);
      Scenario job =
          Scenario.of(Api.SOURCE, topic).settings("idle-timeout=5s", "late-records=" + setting);
      try (ScenarioRun run = SharedServers.withAgent(FlinkVersion.V2_2).run(job)) {
        WindowCounts counts = run.awaitFiredThrough(Traffic.outage(topic).last());
        return List.of(
            "`" + setting + "`",
            "%,d".formatted(counts.total()),
            "" + counts.lost(),
            "" + copies.times().size(),
            "" + copies.gone(counts).values().stream().mapToLong(Long::longValue).sum());
      }
    }
  }
}
