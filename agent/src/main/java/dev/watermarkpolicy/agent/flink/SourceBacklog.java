package dev.watermarkpolicy.agent.flink;

import dev.watermarkpolicy.agent.decide.Backlog;
import dev.watermarkpolicy.agent.kafka.KafkaBacklog;
import dev.watermarkpolicy.agent.kafka.KafkaReaders;
import dev.watermarkpolicy.agent.support.Log;
import dev.watermarkpolicy.agent.support.Reflect;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.flink.streaming.api.operators.SourceOperator;
import org.jspecify.annotations.Nullable;

/** The best view of the backlog that a source's reader allows. A hybrid source changes readers. */
final class SourceBacklog implements Backlog {
  private final SourceOperator<?, ?> source;
  private final Supplier<Backlog> withoutBroker;
  private final Runnable onAnswer;
  private final Consumer<Object> onNewReader;
  private @Nullable Object reader;
  private volatile Backlog current;

  SourceBacklog(
      SourceOperator<?, ?> source,
      Supplier<Backlog> withoutBroker,
      Runnable onAnswer,
      Consumer<Object> onNewReader) {
    this.source = source;
    this.withoutBroker = withoutBroker;
    this.onAnswer = onAnswer;
    this.onNewReader = onNewReader;
    current = withoutBroker.get();
    followReader();
    try {
      source.getContainingTask().getCancelables().registerCloseable(this::close);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void followReader() {
    Object next = source.getSourceReader();
    if (next != null && Reflect.classEndingIn(next, ".HybridSourceReader") != null) {
      next = Reflect.find(next, "currentReader");
    }
    if (next == reader || next == null) {
      return;
    }
    close();
    reader = next;
    current = withoutBroker.get();
    try {
      onNewReader.accept(next);
      if (KafkaReaders.isPlain(next)) {
        boolean restored =
            source
                .getContainingTask()
                .getEnvironment()
                .getTaskStateManager()
                .getRestoreCheckpointId()
                .isPresent();
        current = new KafkaBacklog(next, restored, source.getUserCodeClassloader(), onAnswer);
      }
    } catch (RuntimeException | LinkageError e) {
      Log.say("Cannot see the backlog through this Kafka connector: " + e);
    }
  }

  private void close() {
    Backlog last = current;
    if (last instanceof KafkaBacklog) {
      ((KafkaBacklog) last).close();
    }
  }

  @Override
  public boolean asksBroker() {
    return current.asksBroker();
  }

  /** Each decision begins with this, so it is where a new reader is noticed. */
  @Override
  public long takeWaitedMillis() {
    followReader();
    return current.takeWaitedMillis();
  }

  @Override
  public long millisSinceArrival() {
    return current.millisSinceArrival();
  }

  @Override
  public boolean isPaused(String split) {
    return current.isPaused(split);
  }

  @Override
  public void ask(List<String> splits) {
    current.ask(splits);
  }

  @Override
  public boolean hasAnswered() {
    return current.hasAnswered();
  }

  @Override
  public State of(String split) {
    return current.of(split);
  }

  @Override
  public List<String> partitionsOf(String split) {
    return current.partitionsOf(split);
  }
}
