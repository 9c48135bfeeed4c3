package dev.watermarkpolicy.agent.flink;

import dev.watermarkpolicy.agent.decide.Job;
import dev.watermarkpolicy.agent.decide.Kind;
import dev.watermarkpolicy.agent.kafka.KafkaReaders;
import dev.watermarkpolicy.agent.support.Reflect;
import org.apache.flink.streaming.api.operators.SourceOperator;
import org.jspecify.annotations.Nullable;

/** Called from Flink's source operators. */
public final class Sources {
  private static final String STRATEGY = "watermarksFactory";

  private Sources() {}

  public static void opened(Object source) {
    Attachment.attach(
        source,
        Kind.SOURCE,
        (subtask, gauges) -> {
          SourceOperator<?, ?> operator = (SourceOperator<?, ?>) source;
          Job.Heartbeats heartbeats = KafkaReaders.heartbeats(operator.getSourceReader());
          subtask.describe(job -> job.withHeartbeats(heartbeats));
          if (!(Boolean) Reflect.get(operator, "emitProgressiveWatermarks")) {
            subtask.describe(job -> job.withKind(Kind.NO_WATERMARKS));
            subtask.leaveAlone();
            return;
          }
          Object logic = Reflect.get(operator, "eventTimeLogic");
          Subtasks.requireWoven(logic.getClass().getName() + "$SplitLocalOutputs");
          Reflect.set(logic, STRATEGY, new GovernedSource<>(operator, subtask, gauges));
        });
  }

  public static void mainOutputCreated(Object eventTimeLogic) {
    GovernedSource<?> source = governed(eventTimeLogic);
    if (source != null) {
      source.onMainOutputCreated();
    }
  }

  public static void splitOutputWanted(Object strategy, String split) {
    if (strategy instanceof GovernedSource) {
      ((GovernedSource<?>) strategy).onSplitOutputWanted(split);
    }
  }

  public static void splitOutputReleased(Object strategy, String split) {
    if (strategy instanceof GovernedSource) {
      ((GovernedSource<?>) strategy).onSplitOutputReleased(split);
    }
  }

  /** An {@code addSource} function is out of reach, which its report says. */
  public static void legacyRunning(Object source) {
    Attachment.attach(
        source,
        Kind.LEGACY,
        (subtask, gauges) -> {
          Object function = Reflect.get(source, "userFunction");
          if (Reflect.classEndingIn(function, ".FlinkKafkaConsumerBase") != null) {
            subtask.describe(job -> job.withHeartbeats(Job.Heartbeats.HOOK_DOES_NOT_FIT));
          }
          subtask.leaveAlone();
        });
  }

  private static @Nullable GovernedSource<?> governed(Object eventTimeLogic) {
    if (!Reflect.has(eventTimeLogic, STRATEGY)) {
      return null;
    }
    Object strategy = Reflect.get(eventTimeLogic, STRATEGY);
    return strategy instanceof GovernedSource ? (GovernedSource<?>) strategy : null;
  }
}
