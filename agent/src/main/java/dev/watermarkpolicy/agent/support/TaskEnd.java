package dev.watermarkpolicy.agent.support;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;

/** Clean-up for when an operator's task ends, however it does. */
public final class TaskEnd {
  private TaskEnd() {}

  /** {@code cleanUp} runs on any thread. */
  public static void run(AbstractStreamOperator<?> operator, Runnable cleanUp) {
    try {
      operator.getContainingTask().getCancelables().registerCloseable(cleanUp::run);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
