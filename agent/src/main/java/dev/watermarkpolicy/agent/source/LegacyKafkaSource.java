package dev.watermarkpolicy.agent.source;

import dev.watermarkpolicy.agent.access.Classes;
import dev.watermarkpolicy.agent.access.GeneratorAccess;
import dev.watermarkpolicy.agent.access.LegacyKafkaAccess;
import dev.watermarkpolicy.agent.downstream.Routes;
import dev.watermarkpolicy.agent.late.LegacyInput;
import dev.watermarkpolicy.agent.support.Time;
import dev.watermarkpolicy.agent.watermark.OwnBound;
import dev.watermarkpolicy.agent.watermark.Split;
import dev.watermarkpolicy.agent.watermark.WatermarkDecider;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;

/**
 * Follows the records and watermarks of a {@code FlinkKafkaConsumer}, so that its late records can
 * be copied. It changes neither.
 */
public final class LegacyKafkaSource {
  private static final long TICK_MS = 200;

  /** Such a source runs on a thread of its own. */
  private static final ThreadLocal<LegacyKafkaSource> OF_THREAD = new ThreadLocal<>();

  private final Subtask subtask;
  private final LegacyInput input;
  private final LegacyKafkaAccess access;
  private final WatermarkDecider decider;

  /** The states of the partitions that are followed, which are equal only to themselves. */
  private final Set<Object> followed = ConcurrentHashMap.newKeySet();

  private LegacyKafkaSource(AbstractStreamOperator<?> source, Subtask subtask, LegacyInput input) {
    this.subtask = subtask;
    this.input = input;
    access = input.access();
    if (access.strategy.find(input.consumer) != null) {
      subtask.describe(job -> job.withBound(OwnBound.CUSTOM));
    }
    subtask.late.readBy(input, source);
    decider =
        subtask.manage(
            Time.SYSTEM,
            StarvedReader.ofAssigner(source),
            new OperatorOutput(Routes.after(source), Backpressure.of(source), () -> {}, null));
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Flink fails the task if a timer throws.
  static void follow(AbstractStreamOperator<?> source, Subtask subtask, LegacyInput input) {
    Classes.resolve(GeneratorAccess.class);
    LegacyKafkaSource followed = new LegacyKafkaSource(source, subtask, input);
    OF_THREAD.set(followed);
    source
        .getProcessingTimeService()
        .scheduleWithFixedDelay(time -> subtask.run(followed::tick), TICK_MS, TICK_MS);
  }

  /**
   * Called from the connector's fetcher, with one partition's records. Returns the list that the
   * fetcher is to emit instead.
   */
  public static Object fetched(Object fetcher, Object records, Object partition) {
    LegacyKafkaSource source = OF_THREAD.get();
    if (source == null) {
      return records;
    }
    if (!source.followed.contains(partition)) {
      synchronized (source.access.checkpointLock.get(fetcher)) {
        source.subtask.run(source::followPartitions);
      }
    }
    return source.input.tracking((List<?>) records);
  }

  /** Flink's timers hold the checkpoint lock. */
  private void tick() {
    followPartitions();
    subtask.refresh();
    decider.tick();
  }

  private void followPartitions() {
    if (access.isFetching(input.consumer) && access.partitions(input.consumer).isEmpty()) {
      // The connector marks such a subtask idle.
      decider.markedIdleByJob(decider.main());
    }
    for (Object partition : access.partitions(input.consumer)) {
      if (followed.add(partition) && access.generator.isIn(partition)) {
        JobGenerator<Object> job = new JobGenerator<>(access.generator.get(partition));
        Split split = decider.add(access.partition.get(partition).toString());
        subtask.describe(job::describe);
        access.generator.set(
            partition, new ManagedGenerator<>(job, subtask, decider, split, () -> {}));
      }
    }
  }
}
