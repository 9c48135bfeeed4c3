package dev.watermarkpolicy.bench;

import dev.watermarkpolicy.harness.Api;
import dev.watermarkpolicy.harness.FlinkCluster;
import dev.watermarkpolicy.harness.FlinkVersion;
import dev.watermarkpolicy.harness.Scenario;
import dev.watermarkpolicy.harness.ScenarioRun;
import dev.watermarkpolicy.harness.SharedServers;
import dev.watermarkpolicy.harness.Topic;
import dev.watermarkpolicy.kit.Unchecked;
import java.nio.file.Files;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/**
 * What the agent adds to a TaskManager's start. Its hooks are woven when the first task needs them,
 * so the deployment of that task is measured too. The times are from the TaskManager's own log.
 */
public final class StartUpBenchmark {
  private StartUpBenchmark() {}

  private record Start(long registeredMillis, long firstJobMillis) {}

  public static void main(String[] args) {
    int pairs = args.length == 0 ? 8 : Integer.parseInt(args[0]);
    List<Start> without = new ArrayList<>();
    List<Start> with = new ArrayList<>();
    try (FlinkCluster cluster = new FlinkCluster(FlinkVersion.V2_2)) {
      Topic topic = SharedServers.kafka().topic("start", 4);
      cluster.settings().setTopLevel("idle-timeout=10s", "heartbeat-filter=true");
      // Warms the JobManager and the disk cache.
      measure(cluster, topic, true);
      for (int run = 0; run < 2 * pairs; run++) {
        boolean agent = run % 4 == 1 || run % 4 == 2;
        (agent ? with : without).add(measure(cluster, topic, agent));
      }
    }
    System.out.println("| | Without (ms) | With (ms) | Added, median (range) |\n|---|--:|--:|--:|");
    print("From launch to registered", without, with, Start::registeredMillis);
    print("First job, from deploying to running", without, with, Start::firstJobMillis);
    print("Both", without, with, start -> start.registeredMillis() + start.firstJobMillis());
    System.exit(0);
  }

  private static Start measure(FlinkCluster cluster, Topic topic, boolean agent) {
    int earlierLines = log(cluster).size();
    LocalTime launched = LocalTime.now(ZoneId.systemDefault());
    cluster.startTaskManager(agent ? List.of(cluster.agentOption()) : List.of());
    ScenarioRun run = cluster.run(Scenario.of(Api.SOURCE, topic));
    List<String> lines = log(cluster).stream().skip(earlierLines).toList();
    run.close();
    cluster.stopTaskManagers();
    List<LocalTime> running = times(lines, "from INITIALIZING to RUNNING");
    return new Start(
        Duration.between(launched, times(lines, "Successful registration").get(0)).toMillis(),
        Duration.between(
                times(lines, "from CREATED to DEPLOYING").get(0), running.get(running.size() - 1))
            .toMillis());
  }

  private static List<String> log(FlinkCluster cluster) {
    return Files.exists(cluster.taskManagerLog())
        ? Unchecked.get(() -> Files.readAllLines(cluster.taskManagerLog()))
        : List.of();
  }

  private static List<LocalTime> times(List<String> lines, String event) {
    return lines.stream()
        .filter(line -> line.contains(event))
        .map(line -> LocalTime.parse(line.substring(0, line.indexOf(' '))))
        .toList();
  }

  private static void print(
      String what, List<Start> without, List<Start> with, ToLongFunction<Start> millis) {
    long[] added =
        IntStream.range(0, with.size())
            .mapToLong(
                pair -> millis.applyAsLong(with.get(pair)) - millis.applyAsLong(without.get(pair)))
            .sorted()
            .toArray();
    System.out.printf(
        "| %s | %d | %d | %d (%d to %d) |%n",
        what,
        median(without.stream().mapToLong(millis).sorted().toArray()),
        median(with.stream().mapToLong(millis).sorted().toArray()),
        median(added),
        added[0],
        added[added.length - 1]);
  }

  private static long median(long[] sorted) {
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }
}
