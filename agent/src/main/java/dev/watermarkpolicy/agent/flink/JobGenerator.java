package dev.watermarkpolicy.agent.flink;

import dev.watermarkpolicy.agent.decide.Job;
import dev.watermarkpolicy.agent.decide.OwnBound;
import dev.watermarkpolicy.agent.decide.Rules;
import dev.watermarkpolicy.agent.support.Reflect;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.eventtime.AscendingTimestampsWatermarks;
import org.apache.flink.api.common.eventtime.BoundedOutOfOrdernessWatermarks;
import org.apache.flink.api.common.eventtime.NoWatermarksGenerator;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarksWithIdleness;

/** The job's own generator, taken apart. A subclass of one of Flink's counts as custom. */
final class JobGenerator<T> {
  /** By name, since a DataStream cluster need not have the table classes. */
  private static final String SQL =
      "org.apache.flink.table.runtime.generated."
          + "GeneratedWatermarkGeneratorSupplier$DefaultWatermarkGenerator";

  final WatermarkGenerator<T> whole;
  final WatermarkGenerator<T> withoutIdleness;
  private final List<Object> idleness = new ArrayList<>();

  @SuppressWarnings("unchecked")
  JobGenerator(WatermarkGenerator<T> generator) {
    whole = generator;
    WatermarkGenerator<T> inner = generator;
    while (inner.getClass() == WatermarksWithIdleness.class) {
      idleness.add(inner);
      inner = (WatermarkGenerator<T>) Reflect.get(inner, "watermarks");
    }
    withoutIdleness = inner;
  }

  boolean makesNoWatermarks() {
    return withoutIdleness instanceof NoWatermarksGenerator;
  }

  boolean isSql() {
    return withoutIdleness.getClass().getName().equals(SQL);
  }

  boolean hasIdleness() {
    return !idleness.isEmpty();
  }

  Job describe(Job job) {
    return job.withBound(bound()).withIdleTimeout(idleTimeoutMillis());
  }

  /** Whether it is one of Flink's that only ever emit at the interval. */
  boolean isBounded() {
    Class<?> type = withoutIdleness.getClass();
    return type == BoundedOutOfOrdernessWatermarks.class
        || type == AscendingTimestampsWatermarks.class;
  }

  private OwnBound bound() {
    if (isBounded()) {
      return OwnBound.exactly((Long) Reflect.get(withoutIdleness, "outOfOrdernessMillis"));
    }
    return isSql() ? OwnBound.UNKNOWN : OwnBound.CUSTOM;
  }

  private long idleTimeoutMillis() {
    return idleness.stream()
        .mapToLong(wrapper -> (Long) Reflect.get(wrapper, "idlenessTimer", "maxIdleTimeNanos"))
        .map(TimeUnit.NANOSECONDS::toMillis)
        .min()
        .orElse(Rules.NONE);
  }

  /** Starts the job's idle timeout anew. It marks idleness only once, and would not again. */
  void restartIdleness() {
    for (Object wrapper : idleness) {
      Object timer = Reflect.get(wrapper, "idlenessTimer");
      Reflect.set(timer, "counter", (Long) Reflect.get(timer, "counter") + 1);
      Reflect.set(wrapper, "isIdleNow", false);
    }
  }
}
