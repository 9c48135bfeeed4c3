package dev.watermarkpolicy.agent.flink;

import dev.watermarkpolicy.agent.decide.Backlog;
import dev.watermarkpolicy.agent.decide.Job;
import dev.watermarkpolicy.agent.kafka.KafkaBacklog;
import dev.watermarkpolicy.agent.kafka.KafkaReaders;
import dev.watermarkpolicy.agent.support.Log;
import dev.watermarkpolicy.agent.support.Reflect;
import java.util.List;
import java.util.Set;
import org.apache.flink.streaming.api.operators.SourceOperator;
import org.jspecify.annotations.Nullable;

/** The best view of the backlog that a source's reader allows. A hybrid source changes readers. */
final class SourceBacklog implements Backlog {
  private final SourceOperator<?, ?> operator;
  private final Subtask subtask;
  private final Runnable onAnswer;
  private final Set<?> pausedSplits;
  private @Nullable Object reader;
  private volatile Backlog current;

  SourceBacklog(SourceOperator<?, ?> operator, Subtask subtask, Runnable onAnswer) {
    this.operator = operator;
    this.subtask = subtask;
    this.onAnswer = onAnswer;
    pausedSplits = (Set<?>) Reflect.get(operator, "currentlyPausedSplits");
    current = starvedReader();
  }

  void followReader() {
    Object outer = operator.getSourceReader();
    Object next =
        Reflect.classEndingIn(outer, ".HybridSourceReader") == null
            ? outer
            : Reflect.find(outer, "currentReader");
    if (next == reader || next == null) {
      return;
    }
    close();
    reader = next;
    current = starvedReader();
    Job.Heartbeats heartbeats = KafkaReaders.heartbeats(next);
    subtask.describe(job -> job.withHeartbeats(heartbeats));
    if (KafkaReaders.isPlain(next)) {
      try {
        subtask.readsAs(KafkaReaders.properties(next).get("group.id"));
        current = new KafkaBacklog(next, operator.getUserCodeClassloader(), onAnswer);
      } catch (RuntimeException | LinkageError e) {
        Log.say("Cannot see the backlog through this Kafka connector: " + e);
      }
    }
  }

  void close() {
    if (current instanceof KafkaBacklog) {
      ((KafkaBacklog) current).close();
    }
  }

  private Backlog starvedReader() {
    return StarvedReader.ofSource(
        operator,
        split ->
            pausedSplits.contains(split)
                || !Reflect.get(operator, "operatingMode").toString().equals("READING"));
  }

  @Override
  public boolean asksBroker() {
    return current.asksBroker();
  }

  @Override
  public long takeWaitedMillis() {
    return current.takeWaitedMillis();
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
}
