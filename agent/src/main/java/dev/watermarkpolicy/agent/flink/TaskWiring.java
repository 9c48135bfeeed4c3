package dev.watermarkpolicy.agent.flink;

import dev.watermarkpolicy.agent.decide.Backlog;
import dev.watermarkpolicy.agent.decide.Governor;
import dev.watermarkpolicy.agent.decide.Job;
import dev.watermarkpolicy.agent.kafka.KafkaReaders;
import dev.watermarkpolicy.agent.support.Reflect;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Set;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Predicate;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.SourceOperator;
import org.apache.flink.streaming.runtime.tasks.OperatorChain;
import org.apache.flink.streaming.runtime.tasks.ProcessingTimeService;

/**
 * What a subtask needs of the task that runs it: a view of the backlog, its timers and its outputs.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Flink fails the task if a timer throws.
final class TaskWiring {
  private static final long REFRESH_MILLIS = 500;

  private final AbstractStreamOperator<?> operator;
  private final Subtask subtask;
  private boolean awaitsSecond;

  TaskWiring(Object operator, Subtask subtask) {
    this.operator = (AbstractStreamOperator<?>) operator;
    this.subtask = subtask;
  }

  Backlog backlogOfSource() {
    Set<?> pausedSplits = (Set<?>) Reflect.get(operator, "currentlyPausedSplits");
    Predicate<String> paused =
        split ->
            pausedSplits.contains(split)
                || !Reflect.get(operator, "operatingMode").toString().equals("READING");
    return new SourceBacklog(
        (SourceOperator<?, ?>) operator,
        () -> StarvedReader.ofSource(operator, paused),
        this::scheduleAnswer,
        this::describeReader);
  }

  /** An assigner in its source's task sees that source's backlog, all partitions as one. */
  Backlog backlogOfAssigner() {
    Object head = Reflect.find(operator.getContainingTask(), "mainOperator");
    if (head instanceof SourceOperator) {
      return new SourceBacklog(
          (SourceOperator<?, ?>) head,
          () -> StarvedReader.ofAssigner(operator),
          this::scheduleAnswer,
          reader -> {});
    }
    return StarvedReader.ofAssigner(operator);
  }

  /** Settings are taken up at each watermark interval, which for a sparse stream may be hours. */
  void refreshBetweenTicks(Runnable refresh) {
    if (operator.getExecutionConfig().getAutoWatermarkInterval() > REFRESH_MILLIS) {
      operator
          .getProcessingTimeService()
          .scheduleWithFixedDelay(time -> refresh.run(), REFRESH_MILLIS, REFRESH_MILLIS);
    }
  }

  /**
   * Under processing time, adds a watermark at the clock's next whole second. Most windows end on
   * one, and then fire as promptly as Flink's processing-time windows.
   */
  void emitAtNextSecond(Governor governor) {
    if (awaitsSecond || !governor.rules().usesProcessingTime()) {
      return;
    }
    awaitsSecond = true;
    ProcessingTimeService timers = operator.getProcessingTimeService();
    long now = timers.getCurrentProcessingTime();
    // A timer fires in the millisecond after its time.
    timers.registerTimer(
        now - now % 1000 + 999,
        time -> {
          awaitsSecond = false;
          governor.emitArrivalTime();
        });
  }

  /** Sends on whatever waits in the task's network buffers. */
  void flush() {
    try {
      ((OperatorChain<?, ?>) Reflect.get(operator.getContainingTask(), "operatorChain"))
          .flushOutputs();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void describeReader(Object reader) {
    Job.Heartbeats heartbeats = KafkaReaders.heartbeats(reader);
    subtask.describe(job -> job.withHeartbeats(heartbeats));
    if (KafkaReaders.isPlain(reader)) {
      subtask.readsAs(KafkaReaders.properties(reader).get("group.id"));
    }
  }

  /** From any thread. A timer that is due is the one way onto the task's that every Flink has. */
  private void scheduleAnswer() {
    Governor governor = subtask.governor();
    try {
      if (governor != null) {
        operator.getProcessingTimeService().registerTimer(0, time -> governor.onAnswer());
      }
    } catch (RejectedExecutionException e) {
      // The task is ending, and has no use for the answer.
    }
  }
}
