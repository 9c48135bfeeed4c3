package dev.watermarkpolicy.bench;

import dev.watermarkpolicy.harness.Api;
import dev.watermarkpolicy.harness.Child;
import dev.watermarkpolicy.harness.FlinkCluster;
import dev.watermarkpolicy.harness.Scenario;
import dev.watermarkpolicy.harness.ScenarioRun;
import dev.watermarkpolicy.harness.Tally;
import dev.watermarkpolicy.harness.Topic;
import dev.watermarkpolicy.harness.Window;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A full topic, read as fast as a fresh TaskManager can. */
record Replay(Topic topic, long start, long lengthMillis) {
  record Speed(double recordsPerSecond, double cpuNanosPerRecord) {}

  Speed measure(FlinkCluster cluster, boolean agent) {
    List<String> options = new ArrayList<>(List.of("-XX:+UseG1GC", "-Xms2g"));
    if (agent) {
      options.add(cluster.agentOption());
    }
    // The policy raises the agent's job to the same two seconds, so both fire the same windows.
    Scenario job = Scenario.of(Api.SOURCE, topic).bound(Duration.ofSeconds(agent ? 1 : 2));
    Child taskManager = cluster.startTaskManager(options);
    try (ScenarioRun run = cluster.run(job)) {
      // The first part warms the compiler up.
      Sample from = sample(run, taskManager, start + lengthMillis * 2 / 5);
      Sample to = sample(run, taskManager, start + lengthMillis - 5000);
      Tally tally = run.tally(start + lengthMillis - 5000);
      if (!tally.exact()) {
        throw new IllegalStateException("The job miscounted: " + tally);
      }
      if (agent) {
        run.awaitReports(
            report ->
                report.path("filtersHeartbeats").asBoolean()
                    && report.path("backlog").asText().equals("Broker")
                    && !report.has("unsupported"));
      }
      double records = (double) (to.records - from.records);
      return new Speed(
          1000 * records / (double) (to.firedAt - from.firedAt),
          (double) to.cpu.minus(from.cpu).toNanos() / records);
    } finally {
      cluster.stopTaskManagers();
    }
  }

  private record Sample(long records, long firedAt, Duration cpu) {}

  private static Sample sample(ScenarioRun run, Child taskManager, long eventTime) {
    run.job().await(() -> "event time " + eventTime, () -> run.firedThrough(eventTime));
    List<Window> windows = run.windows();
    return new Sample(
        windows.stream().mapToLong(Window::count).sum(),
        windows.get(windows.size() - 1).firedAt(),
        taskManager.cpuTime());
  }
}
