package dev.watermarkpolicy.cases;

import dev.watermarkpolicy.harness.Api;
import dev.watermarkpolicy.harness.FlinkCluster;
import dev.watermarkpolicy.harness.Scenario;
import dev.watermarkpolicy.harness.ScenarioRun;
import dev.watermarkpolicy.harness.SharedServers;
import dev.watermarkpolicy.harness.Topic;
import dev.watermarkpolicy.kit.Child;
import dev.watermarkpolicy.kit.Wait;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Jobs on two TaskManagers. The partitions that are read away from the window are silent, and wake
 * while their TaskManager is frozen for 15 s. Each job has a topic of its own, since Flink places
 * them differently.
 */
public final class FrozenTaskManager implements AutoCloseable {
  private static final int SUBTASKS = 4;

  private final FlinkCluster cluster;
  private final List<Placed> jobs = new ArrayList<>();

  private record Placed(
      ScenarioRun run, Topic topic, String window, Runnable startNear, Runnable startFar) {}

  public FrozenTaskManager(FlinkCluster cluster) {
    this.cluster = cluster;
  }

  public ScenarioRun start(Api api, UnaryOperator<Scenario> remedy) {
    Topic topic = SharedServers.kafka().topic("frozen", SUBTASKS);
    ScenarioRun run = cluster.run(remedy.apply(Scenario.of(api, topic).parallelism(SUBTASKS)));
    List<String> readers = run.job().taskManagersOfSource();
    String window = run.job().taskManagerOfWindow();
    IntPredicate near =
        partition -> readers.get(topic.subtaskOf(partition, SUBTASKS)).equals(window);
    int[] far = IntStream.range(0, SUBTASKS).filter(near.negate()).toArray();
    if (far.length == 0 || far.length == SUBTASKS) {
      throw new IllegalStateException("The job is not spread: " + readers);
    }
    int[] beside = IntStream.range(0, SUBTASKS).filter(near).toArray();
    jobs.add(new Placed(run, topic, window, () -> topic.flow(beside), () -> topic.flow(far)));
    return run;
  }

  /** Gives the last event time to judge by. It first waits until these jobs pass the silence. */
  public long play(List<ScenarioRun> withRemedy) {
    jobs.forEach(job -> job.startNear().run());
    for (Map.Entry<String, Child> taskManager : cluster.taskManagers().entrySet()) {
      List<Placed> waking =
          jobs.stream().filter(job -> !job.window().equals(taskManager.getKey())).toList();
      if (!waking.isEmpty()) {
        long now = System.currentTimeMillis();
        withRemedy.forEach(run -> run.awaitFiredThrough(now));
        taskManager.getValue().freeze();
        try {
          waking.forEach(job -> job.startFar().run());
          Wait.sleep(Duration.ofSeconds(15));
        } finally {
          taskManager.getValue().thaw();
        }
      }
    }
    return System.currentTimeMillis() + 2000;
  }

  @Override
  public void close() {
    for (Placed job : jobs) {
      job.topic().close();
      job.run().close();
    }
  }
}
