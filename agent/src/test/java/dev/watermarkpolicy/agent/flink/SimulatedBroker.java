package dev.watermarkpolicy.agent.flink;

import dev.watermarkpolicy.agent.decide.Backlog;
import dev.watermarkpolicy.agent.decide.Split;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The partitions of one subtask, and a broker that takes its time to tell where they end. */
final class SimulatedBroker implements Backlog {
  final Map<String, Partition> partitions = new HashMap<>();
  boolean down;
  long delayMs;
  long lastWrite;

  private final SimulatedTime time;
  private final Map<String, Integer> ends = new HashMap<>();
  private long counted;
  private long answerAt;
  private boolean pending;

  static final class Partition {
    final List<Long> log = new ArrayList<>();
    int read;
  }

  SimulatedBroker(SimulatedTime time) {
    this.time = time;
    counted = time.monotonicMillis();
  }

  /** Whether an answer has just come. */
  boolean deliver() {
    boolean due = pending && time.monotonicMillis() >= answerAt;
    pending &= !due;
    return due;
  }

  @Override
  public boolean asksBroker() {
    return true;
  }

  @Override
  public long takeWaitedMillis() {
    long before = counted;
    counted = time.monotonicMillis();
    return counted - before;
  }

  @Override
  public long millisSinceArrival() {
    return time.monotonicMillis() - lastWrite;
  }

  @Override
  public boolean isPaused(String split) {
    return false;
  }

  @Override
  public void ask(List<String> splits) {
    ends.clear();
    if (!down) {
      splits.forEach(id -> ends.put(id, id.equals(Split.MAIN) ? 0 : partitions.get(id).log.size()));
    }
    answerAt = time.monotonicMillis() + (down ? 3000 : delayMs);
    pending = true;
  }

  @Override
  public boolean hasAnswered() {
    return !pending;
  }

  @Override
  public State of(String split) {
    if (!ends.containsKey(split)) {
      return State.UNKNOWN;
    }
    boolean drained = split.equals(Split.MAIN) || partitions.get(split).read >= ends.get(split);
    return drained ? State.DRAINED : State.UNREAD;
  }

  @Override
  public List<String> partitionsOf(String split) {
    return split.equals(Split.MAIN) ? List.of() : List.of(split);
  }
}
