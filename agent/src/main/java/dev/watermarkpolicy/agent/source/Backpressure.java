package dev.watermarkpolicy.agent.source;

import dev.watermarkpolicy.agent.support.Time;
import java.util.List;
import java.util.concurrent.Future;
import org.apache.flink.runtime.io.AvailabilityProvider;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.jspecify.annotations.Nullable;

/**
 * Tells when a task's network output has stayed full. Flink then stops reading records, but goes on
 * running timers. A timer that kept sending would use up the last buffers and block the task, which
 * could then not take part in an unaligned checkpoint.
 */
final class Backpressure {
  /**
   * The output of a busy task is full nearly all the time, but has room whenever a buffer has been
   * read. Such a task must still send, so only an unbroken wait of this length counts.
   */
  private static final long LASTING_MS = 200;

  private final List<? extends AvailabilityProvider> outputs;
  private final Time time;

  /** Flink makes a new future each time that an output becomes full. */
  private @Nullable Future<?> awaited;

  private long awaitedSince;

  Backpressure(List<? extends AvailabilityProvider> outputs, Time time) {
    this.outputs = outputs;
    this.time = time;
  }

  static Backpressure of(AbstractStreamOperator<?> operator) {
    return new Backpressure(
        List.of(operator.getContainingTask().getEnvironment().getAllWriters()), Time.SYSTEM);
  }

  /** The wait is counted from the first call that sees it. */
  boolean isLasting() {
    for (int i = 0; i < outputs.size(); i++) {
      Future<?> room = outputs.get(i).getAvailableFuture();
      if (!room.isDone()) {
        long now = time.monotonicMillis();
        if (room != awaited) {
          awaited = room;
          awaitedSince = now;
        }
        return now - awaitedSince >= LASTING_MS;
      }
    }
    return false;
  }
}
