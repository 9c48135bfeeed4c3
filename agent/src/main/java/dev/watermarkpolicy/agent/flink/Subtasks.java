package dev.watermarkpolicy.agent.flink;

import dev.watermarkpolicy.agent.decide.SourceAsWritten;
import dev.watermarkpolicy.agent.decide.SteadyOffset;
import dev.watermarkpolicy.agent.downstream.Routes;
import dev.watermarkpolicy.agent.support.Woven;
import dev.watermarkpolicy.protocol.SourceKind;
import java.lang.ref.WeakReference;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;

/** Makes the {@link Subtask} of one of Flink's operators. */
final class Subtasks {
  private static final List<String> DOWNSTREAM_GUARDS =
      List.of(
          "org.apache.flink.streaming.runtime.watermarkstatus.StatusWatermarkValve",
          "org.apache.flink.api.common.eventtime.IndexedCombinedWatermarkStatus",
          "org.apache.flink.streaming.api.operators.AbstractStreamOperator",
          "org.apache.flink.streaming.runtime.tasks.ChainingOutput",
          "org.apache.flink.streaming.runtime.io.RecordWriterOutput");

  private static final Map<String, WeakReference<SteadyOffset>> OFFSETS = new HashMap<>();

  private Subtasks() {}

  static Subtask of(AbstractStreamOperator<?> operator, SourceKind kind) {
    String own = operator.getOperatorConfig().getOperatorName();
    String head = operator.getContainingTask().getConfiguration().getOperatorName();
    boolean assigner = kind.isAssigner();
    String name = assigner ? SourceNames.ofAssigner(own, head) : SourceNames.ofSource(own);
    long interval = Math.max(0, operator.getExecutionConfig().getAutoWatermarkInterval());
    String key =
        operator.getContainingTask().getEnvironment().getJobID() + "/" + operator.getOperatorID();
    return new Subtask(new SourceAsWritten(name, kind, interval), sharedOffset(key));
  }

  /** Throws unless these classes are woven, and all fits that passes silence downstream. */
  static void requireWoven(String... classNames) {
    Routes.requireFit();
    for (List<String> names : List.of(DOWNSTREAM_GUARDS, List.of(classNames))) {
      for (String name : names) {
        if (!Woven.is(name, Subtasks.class.getClassLoader())) {
          throw new IllegalStateException(name + " is not woven");
        }
      }
    }
  }

  private static synchronized SteadyOffset sharedOffset(String operator) {
    OFFSETS.values().removeIf(reference -> reference.get() == null);
    WeakReference<SteadyOffset> known = OFFSETS.get(operator);
    SteadyOffset offset = known == null ? null : known.get();
    if (offset == null) {
      offset = new SteadyOffset();
      OFFSETS.put(operator, new WeakReference<>(offset));
    }
    return offset;
  }
}
