package dev.watermarkpolicy.agent.source;

import dev.watermarkpolicy.agent.access.ReaderAccess;
import dev.watermarkpolicy.agent.kafka.KafkaBacklog;
import dev.watermarkpolicy.agent.kafka.KafkaReader;
import dev.watermarkpolicy.agent.kafka.KafkaReaders;
import dev.watermarkpolicy.agent.support.Log;
import dev.watermarkpolicy.agent.support.TaskEnd;
import dev.watermarkpolicy.agent.watermark.Backlog;
import dev.watermarkpolicy.protocol.BacklogGuard;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.apache.flink.streaming.api.operators.SourceOperator;
import org.jspecify.annotations.Nullable;

/**
 * The backlog of a source: from the broker if its reader is Kafka's, and otherwise from the task's
 * idle time. It follows a hybrid source from one reader to the next.
 */
final class SourceBacklog implements Backlog {
  private final SourceOperator<?, ?> source;
  private final Supplier<@Nullable Object> currentReader;
  private final Supplier<Backlog> withoutBroker;
  private final Runnable onAnswer;
  private final BiConsumer<Object, @Nullable KafkaReader> onNewReader;
  private @Nullable Object reader;
  private @Nullable KafkaReader kafka;
  private volatile Backlog current;

  SourceBacklog(
      SourceOperator<?, ?> source,
      Supplier<Backlog> withoutBroker,
      Runnable onAnswer,
      BiConsumer<Object, @Nullable KafkaReader> onNewReader) {
    this.source = source;
    this.withoutBroker = withoutBroker;
    this.onAnswer = onAnswer;
    this.onNewReader = onNewReader;
    currentReader = ReaderAccess.current(source.getSourceReader());
    current = withoutBroker.get();
    followReader();
    TaskEnd.run(source, this::close);
  }

  private void followReader() {
    Object next = currentReader.get();
    if (next == reader || next == null) {
      return;
    }
    close();
    reader = next;
    kafka = null;
    current = withoutBroker.get();
    try {
      if (KafkaReaders.isPlain(next)) {
        KafkaReader found = new KafkaReader(next);
        current = new KafkaBacklog(found, source, StarvedReader.ofTask(source), onAnswer);
        kafka = found;
        Sources.watch(source).forgetSign();
      }
    } catch (RuntimeException | LinkageError e) {
      Log.warn("Cannot see the backlog through this Kafka connector: " + e);
    }
    onNewReader.accept(next, kafka);
  }

  /** Null unless the active reader is Kafka's. */
  @Nullable KafkaReader kafka() {
    return kafka;
  }

  private void close() {
    Backlog last = current;
    if (last instanceof KafkaBacklog) {
      ((KafkaBacklog) last).close();
    }
  }

  @Override
  public BacklogGuard guard() {
    return current.guard();
  }

  /** Every watermark decision starts with this call, so a new reader is noticed here. */
  @Override
  public long takeSilentMillis() {
    followReader();
    return current.takeSilentMillis();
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
  public void watch(List<String> splits) {
    current.watch(splits);
  }

  @Override
  public Answer of(String split) {
    return current.of(split);
  }

  @Override
  public boolean waitedFor(String split) {
    return current.waitedFor(split);
  }

  @Override
  public long readLagMillis(String split) {
    return current.readLagMillis(split);
  }

  @Override
  public List<String> undiscoveredPartitions() {
    return current.undiscoveredPartitions();
  }

  @Override
  public boolean wasWritten(String split) {
    return current.wasWritten(split);
  }

  @Override
  public List<String> partitionsOf(String split) {
    return current.partitionsOf(split);
  }

  @Override
  public List<String> deletedTopics() {
    return current.deletedTopics();
  }
}
