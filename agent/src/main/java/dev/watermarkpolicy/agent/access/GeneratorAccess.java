package dev.watermarkpolicy.agent.access;

import org.apache.flink.api.common.eventtime.BoundedOutOfOrdernessWatermarks;
import org.apache.flink.api.common.eventtime.WatermarksWithIdleness;

/** Flink's own watermark generators. */
public final class GeneratorAccess {
  private GeneratorAccess() {}

  /** {@code BoundedOutOfOrdernessWatermarks}. */
  public static final class Bounded {
    public static final TypedField<Long> BOUND =
        TypedField.of(BoundedOutOfOrdernessWatermarks.class, "outOfOrdernessMillis", Long.class);

    private Bounded() {}
  }

  /** {@code WatermarksWithIdleness}. */
  public static final class WithIdleness {
    private static final Class<?> TYPE = WatermarksWithIdleness.class;

    public static final TypedField<Object> INNER = TypedField.of(TYPE, "watermarks", Object.class);
    public static final TypedField<Object> TIMER =
        TypedField.of(TYPE, "idlenessTimer", Object.class);
    public static final TypedField<Boolean> IDLE = TypedField.of(TYPE, "isIdleNow", Boolean.class);

    private WithIdleness() {}
  }

  /** {@code WatermarksWithIdleness.IdlenessTimer}. */
  public static final class IdlenessTimer {
    private static final Class<?> TYPE = WithIdleness.TIMER.declaredType();

    public static final TypedField<Long> TIMEOUT_NANOS =
        TypedField.of(TYPE, "maxIdleTimeNanos", Long.class);
    public static final TypedField<Long> RECORDS = TypedField.of(TYPE, "counter", Long.class);

    private IdlenessTimer() {}
  }
}
