package dev.watermarkpolicy.bench;

import dev.watermarkpolicy.harness.FlinkCluster;
import dev.watermarkpolicy.harness.ScenarioRun;
import dev.watermarkpolicy.harness.Window;
import dev.watermarkpolicy.kit.Child;
import dev.watermarkpolicy.kit.Wait;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A new TaskManager that reads a replay as fast as it can, and is frozen between its turns. */
final class ReplayReader implements AutoCloseable {
  private static final Duration TURN = Duration.ofMillis(500);

  /** Less than a watermark interval, and more than one watermark's windows take to fire. */
  private static final long BETWEEN_BURSTS_MILLIS = 100;

  private final FlinkCluster cluster;
  private final Replay replay;
  private final boolean agent;
  private final Child taskManager;
  private final ScenarioRun run;
  private final List<Turn> turns = new ArrayList<>();
  private Duration cpuBefore = Duration.ZERO;

  record Speed(double recordsPerSecond, double cpuNanosPerRecord) {}

  private record Turn(long from, long to) {}

  ReplayReader(FlinkCluster cluster, Replay replay, @Nullable String agentOption) {
    this.cluster = cluster;
    this.replay = replay;
    agent = agentOption != null;
    List<String> options = new ArrayList<>(List.of("-XX:+UseG1GC", "-Xms2g"));
    if (agentOption != null) {
      options.add(agentOption);
    }
    taskManager = cluster.startTaskManager(options);
    // The policy raises the agent's job to the same two seconds, so both fire the same windows.
    run = cluster.run(replay.job().bound(Duration.ofSeconds(agent ? 1 : 2)));
    taskManager.freeze();
  }

  void takeTurn() {
    taskManager.thaw();
    long from = System.currentTimeMillis();
    Wait.sleep(TURN);
    taskManager.freeze();
    turns.add(new Turn(from, System.currentTimeMillis()));
  }

  long recordsCounted() {
    List<Window> windows = run.windows();
    return windows.isEmpty() ? 0 : replay.recordsThrough(windows.get(windows.size() - 1));
  }

  void startMeasuring() {
    turns.clear();
    cpuBefore = taskManager.cpuTime();
  }

  Speed speed() {
    List<Window> windows = run.windows();
    replay.requireExact(windows);
    // A watermark fires a hundred windows at once, and the last tells how far the job has read.
    List<Window> lasts = new ArrayList<>();
    for (int i = 1; i < windows.size(); i++) {
      Window window = windows.get(i - 1);
      if (window.firedAt() > turns.get(0).from
          && windows.get(i).firedAt() - window.firedAt() > BETWEEN_BURSTS_MILLIS) {
        lasts.add(window);
      }
    }
    double perMilli = slope(lasts);
    double cpuNanos = (double) taskManager.cpuTime().minus(cpuBefore).toNanos();
    return new Speed(1000 * perMilli, cpuNanos / (perMilli * millisRunUntil(Long.MAX_VALUE)));
  }

  /** Records for each millisecond of running, by least squares. */
  private double slope(List<Window> windows) {
    double meanTime =
        windows.stream().mapToDouble(it -> millisRunUntil(it.firedAt())).average().orElseThrow();
    double products = 0;
    double squares = 0;
    for (Window window : windows) {
      double time = millisRunUntil(window.firedAt()) - meanTime;
      products += time * (double) replay.recordsThrough(window);
      squares += time * time;
    }
    return products / squares;
  }

  private double millisRunUntil(long time) {
    return turns.stream()
        .mapToDouble(it -> (double) Math.max(0, Math.min(time, it.to) - it.from))
        .sum();
  }

  @Override
  public void close() {
    taskManager.thaw();
    if (agent) {
      run.awaitReports(
          report ->
              report.path("filtersHeartbeats").asBoolean()
                  && report.path("keepsLate").asBoolean()
                  && report.path("backlog").asText().equals("Broker")
                  && !report.has("unsupported"));
    }
    run.close();
    cluster.stopTaskManagers();
  }
}
