package dev.watermarkpolicy.agent.source;

import dev.watermarkpolicy.agent.access.Classes;
import dev.watermarkpolicy.agent.access.SourceAccess;
import dev.watermarkpolicy.agent.access.TaskAccess;
import dev.watermarkpolicy.agent.reader.WatchedReader;
import dev.watermarkpolicy.agent.support.Time;
import dev.watermarkpolicy.agent.watermark.Backlog;
import dev.watermarkpolicy.protocol.BacklogGuard;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import org.apache.flink.runtime.metrics.groups.TaskIOMetricGroup;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.SourceOperator;
import org.apache.flink.streaming.runtime.tasks.StreamTask;

/**
 * For an input whose backlog can't be seen. Time counts as silence only while the task is starved,
 * which means that it waits for input and is neither busy nor backpressured, and while its reader
 * shows no sign of unread records.
 */
final class StarvedReader implements Backlog {
  private final LongSupplier starvedMillis;
  private final BooleanSupplier hasUnread;
  private final BacklogGuard guard;
  private final Predicate<String> paused;
  private final Time time;
  private long countedMillis;
  private long countedAt;
  private long drainedAt = Long.MIN_VALUE;
  private long seenStarvedAt = Long.MIN_VALUE;
  private boolean wasCaughtUp;

  /** {@code starvedMillis} supplies the total time for which the task has been starved. */
  StarvedReader(
      LongSupplier starvedMillis,
      BooleanSupplier hasUnread,
      BacklogGuard guard,
      Predicate<String> paused,
      Time time) {
    this.hasUnread = hasUnread;
    this.guard = guard;
    this.starvedMillis = starvedMillis;
    this.paused = paused;
    this.time = time;
    countedMillis = starvedMillis.getAsLong();
    countedAt = time.monotonicMillis();
  }

  static Backlog ofSource(SourceOperator<?, ?> source) {
    WatchedReader reader = Sources.watch(source);
    return ofSource(source, reader::hasUnread, reader.guard());
  }

  /** Looks only at the source's task, and for no signs in its reader. */
  static Backlog ofTask(SourceOperator<?, ?> source) {
    return ofSource(source, () -> false, BacklogGuard.READER);
  }

  private static Backlog ofSource(
      SourceOperator<?, ?> source, BooleanSupplier hasUnread, BacklogGuard guard) {
    Set<String> pausedSplits = SourceAccess.Operator.PAUSED_SPLITS.get(source);
    return new StarvedReader(
        starvedMillis(source.getContainingTask()),
        hasUnread,
        guard,
        split ->
            pausedSplits.contains(split)
                || !SourceAccess.Operator.MODE.get(source).name().equals("READING"),
        Time.SYSTEM);
  }

  static Backlog ofAssigner(AbstractStreamOperator<?> assigner) {
    Object head = TaskAccess.Task.HEAD.get(assigner.getContainingTask());
    WatchedReader reader =
        head instanceof SourceOperator ? Sources.watch((SourceOperator<?, ?>) head) : null;
    return new StarvedReader(
        starvedMillis(assigner.getContainingTask()),
        () -> reader != null && reader.hasUnread(),
        reader == null ? BacklogGuard.READER : reader.guard(),
        split -> false,
        Time.SYSTEM);
  }

  private static LongSupplier starvedMillis(StreamTask<?, ?> task) {
    TaskIOMetricGroup io = task.getEnvironment().getMetricGroup().getIOMetricGroup();
    if (Classes.endingIn(task.getClass(), ".SourceStreamTask") != null) {
      // A legacy source runs on its own thread, for which Flink measures no idle time.
      return () -> Time.SYSTEM.monotonicMillis() - io.getAccumulatedBackPressuredTimeMs();
    }
    return io.getIdleTimeMsPerSecond()::getAccumulatedCount;
  }

  @Override
  public BacklogGuard guard() {
    return guard;
  }

  @Override
  public long takeSilentMillis() {
    long now = time.monotonicMillis();
    long before = countedMillis;
    countedMillis = Math.max(before, starvedMillis.getAsLong());
    // Only earlier intervals count: in this one, the reader may have just finished a long backlog.
    wasCaughtUp = seenStarvedAt >= countedAt - CAUGHT_UP_MS;
    long silentMs = hasUnread.getAsBoolean() ? 0 : countedMillis - before;
    if (silentMs > 0) {
      // The reader has been starved since the last call, so it has emitted all that it had then.
      drainedAt = countedAt;
      seenStarvedAt = now;
    }
    countedAt = now;
    return silentMs;
  }

  @Override
  public long readLagMillis(String split) {
    return wasCaughtUp && !isPaused(split) ? 0 : READ_LAG_UNKNOWN;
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
  public void watch(List<String> splits) {}

  @Override
  public Answer of(String split) {
    return new Answer(countedAt, isPaused(split) ? Long.MIN_VALUE : drainedAt);
  }

  @Override
  public boolean waitedFor(String split) {
    return seenStarvedAt == countedAt && !isPaused(split);
  }

  @Override
  public List<String> partitionsOf(String split) {
    return List.of();
  }

  @Override
  public List<String> deletedTopics() {
    return List.of();
  }
}
