package dev.watermarkpolicy.agent.source;

import dev.watermarkpolicy.agent.access.TaskAccess;
import dev.watermarkpolicy.agent.downstream.Routes;
import dev.watermarkpolicy.agent.watermark.WatermarkDecider;
import java.util.concurrent.RejectedExecutionException;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.SourceOperator;
import org.apache.flink.streaming.runtime.tasks.ProcessingTimeService;

/** What a subtask needs of the task that runs it: its timers and its outputs. */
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

  OperatorOutput subtaskOutput() {
    return new OperatorOutput(
        Routes.after(operator),
        Backpressure.of(operator),
        () -> TaskAccess.Task.CHAIN.get(operator.getContainingTask()).flushOutputs(),
        operator instanceof SourceOperator ? (SourceOperator<?, ?>) operator : null);
  }

  /**
   * Settings are normally applied at each watermark interval, but that interval can be hours long.
   */
  void refreshBetweenTicks(Runnable refresh) {
    if (operator.getExecutionConfig().getAutoWatermarkInterval() > REFRESH_MILLIS) {
      operator
          .getProcessingTimeService()
          .scheduleWithFixedDelay(time -> subtask.run(refresh), REFRESH_MILLIS, REFRESH_MILLIS);
    }
  }

  /**
   * Under processing time, adds a watermark at the clock's next whole second. Most windows end on
   * one, and then fire as promptly as Flink's processing-time windows.
   */
  void emitAtNextSecond(WatermarkDecider decider) {
    if (awaitsSecond || !decider.applied().processingTime) {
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
          subtask.run(decider::emitArrivalTime);
        });
  }

  /**
   * Callable from any thread. A due timer is the only way onto the task's thread in every Flink
   * version.
   */
  void scheduleAnswer() {
    WatermarkDecider decider = subtask.decider();
    try {
      if (decider != null) {
        operator
            .getProcessingTimeService()
            .registerTimer(0, time -> subtask.run(decider::onAnswer));
      }
    } catch (RejectedExecutionException | IllegalStateException e) {
      // The task is ending or has shut its timers down, and has no use for the answer.
    }
  }
}
