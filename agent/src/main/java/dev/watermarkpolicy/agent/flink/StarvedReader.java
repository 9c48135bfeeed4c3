package dev.watermarkpolicy.agent.flink;

import dev.watermarkpolicy.agent.decide.Backlog;
import dev.watermarkpolicy.agent.decide.Time;
import dev.watermarkpolicy.agent.support.Reflect;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import org.apache.flink.runtime.metrics.groups.TaskIOMetricGroup;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.runtime.tasks.StreamTask;

/**
 * For an input whose backlog cannot be seen. Time counts as silence only while the task waits for
 * input, which it does not while it works or is backpressured.
 */
final class StarvedReader implements Backlog {
  private final LongSupplier starvedMillis;
  private final Predicate<String> paused;
  private final boolean hasSplits;
  private long counted;
  private long lastWaited;
  private long atQuestion = Long.MIN_VALUE;

  private StarvedReader(StreamTask<?, ?> task, boolean hasSplits, Predicate<String> paused) {
    this.hasSplits = hasSplits;
    this.paused = paused;
    starvedMillis = starvedMillis(task);
    counted = starvedMillis.getAsLong();
  }

  static Backlog ofSource(AbstractStreamOperator<?> source, Predicate<String> paused) {
    return new StarvedReader(source.getContainingTask(), true, paused);
  }

  static Backlog ofAssigner(AbstractStreamOperator<?> assigner) {
    return new StarvedReader(assigner.getContainingTask(), false, split -> false);
  }

  private static LongSupplier starvedMillis(StreamTask<?, ?> task) {
    TaskIOMetricGroup io = task.getEnvironment().getMetricGroup().getIOMetricGroup();
    if (Reflect.classEndingIn(task, ".SourceStreamTask") != null) {
      // A legacy source has a thread of its own, and Flink does not time its waiting.
      return () -> Time.SYSTEM.monotonicMillis() - io.getAccumulatedBackPressuredTimeMs();
    }
    return io.getIdleTimeMsPerSecond()::getAccumulatedCount;
  }

  @Override
  public boolean asksBroker() {
    return false;
  }

  @Override
  public long takeWaitedMillis() {
    long before = counted;
    counted = Math.max(counted, starvedMillis.getAsLong());
    lastWaited = counted - before;
    return lastWaited;
  }

  @Override
  public long millisSinceArrival() {
    return 0;
  }

  @Override
  public boolean isPaused(String split) {
    return paused.test(split);
  }

  @Override
  public void ask(List<String> splits) {
    // Among splits, one may have just had its turn while another waits, so the reader must run dry
    // once more. An assigner has one input, and its waiting a moment ago is answer enough.
    atQuestion = starvedMillis.getAsLong() - (hasSplits ? 0 : lastWaited);
  }

  @Override
  public boolean hasAnswered() {
    return starvedMillis.getAsLong() > atQuestion;
  }

  @Override
  public State of(String split) {
    if (atQuestion == Long.MIN_VALUE) {
      return State.UNKNOWN;
    }
    return isPaused(split) ? State.UNREAD : State.DRAINED;
  }

  @Override
  public List<String> partitionsOf(String split) {
    return List.of();
  }
}
