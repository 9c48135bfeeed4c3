package dev.watermarkpolicy.bench;

import dev.watermarkpolicy.cases.AssignerReplay;
import dev.watermarkpolicy.cases.Bursts;
import dev.watermarkpolicy.cases.FrozenTaskManager;
import dev.watermarkpolicy.cases.TrafficCase;
import dev.watermarkpolicy.cases.UnionWithOneBehind;
import dev.watermarkpolicy.harness.Api;
import dev.watermarkpolicy.harness.FlinkCluster;
import dev.watermarkpolicy.harness.FlinkVersion;
import dev.watermarkpolicy.harness.Markdown;
import dev.watermarkpolicy.harness.Scenario;
import dev.watermarkpolicy.harness.ScenarioRun;
import dev.watermarkpolicy.harness.SharedServers;
import dev.watermarkpolicy.harness.SideBySide;
import dev.watermarkpolicy.harness.WindowCounts;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * Records lost in jobs of several subtasks and inputs: with no remedy, Flink's idleness, and ours.
 */
public final class SubtasksBenchmark {
  private static final FlinkVersion VERSION = FlinkVersion.V2_2;
  private static final Duration TIMEOUT = Duration.ofSeconds(3);
  private static final String IDLE = "idle-timeout=3s";

  private SubtasksBenchmark() {}

  public static void main(String[] args) {
    ExitOnFailure.onFailure();
    List<Supplier<List<String>>> cases =
        List.of(
            () -> row("Bursts wake four idle subtasks", new Bursts(), Api.SOURCE, false),
            () -> row("The same, with a watermark for each record", new Bursts(), Api.SOURCE, true),
            SubtasksBenchmark::frozen,
            () ->
                row(
                    "A union's topic that is 5 min behind pauses",
                    UnionWithOneBehind.byFiveMinutes(),
                    Api.SOURCE,
                    false),
            () ->
                row(
                    "An assigner replays four partitions",
                    new AssignerReplay(),
                    Api.ASSIGNER,
                    false));
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("Situation", "Lost with no remedy", "Lost by hand", "Lost by policy"));
    rows.addAll(SideBySide.map(cases, Supplier::get));
    Markdown.publish("remedies.md", "subtasks", rows);
    System.exit(0);
  }

  private static List<String> row(String title, TrafficCase traffic, Api api, boolean perEvent) {
    Supplier<Scenario> byHand =
        () -> perEvent ? traffic.job(api).punctuatedGenerator() : traffic.job(api);
    String[] settings = {IDLE, perEvent ? "emit=PerEvent" : "emit=Periodic"};
    try (traffic;
        ScenarioRun none = SharedServers.withoutAgent(VERSION).run(byHand.get());
        ScenarioRun hand =
            SharedServers.withoutAgent(VERSION).run(byHand.get().flinkIdleness(TIMEOUT));
        ScenarioRun policy =
            SharedServers.withAgent(VERSION)
                .run(traffic.job(api).settings(settings).secondSettings(settings))) {
      List<ScenarioRun> runs = List.of(none, hand, policy);
      return losses(title, runs, traffic.play(runs));
    }
  }

  private static List<String> frozen() {
    try (FlinkCluster cluster = FlinkCluster.withAgent(VERSION)) {
      cluster.startTaskManagerWithAgent();
      try (FrozenTaskManager frozen = new FrozenTaskManager(cluster)) {
        ScenarioRun none = frozen.start(Api.SOURCE, job -> job);
        ScenarioRun hand = frozen.start(Api.SOURCE, job -> job.flinkIdleness(TIMEOUT));
        ScenarioRun policy = frozen.start(Api.SOURCE, job -> job.settings(IDLE));
        long last = frozen.play(List.of(hand, policy));
        return losses(
            "An idle subtask's TaskManager is frozen for 15 s", List.of(none, hand, policy), last);
      }
    }
  }

  private static List<String> losses(String title, List<ScenarioRun> runs, long last) {
    List<String> row = new ArrayList<>(List.of(title));
    for (ScenarioRun run : runs) {
      WindowCounts counts = run.awaitFiredThrough(last);
      row.add(Score.loss(counts.lost(), counts.total()));
    }
    return row;
  }
}
