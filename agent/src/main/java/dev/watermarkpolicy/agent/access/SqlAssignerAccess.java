package dev.watermarkpolicy.agent.access;

import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;
import org.apache.flink.table.runtime.generated.WatermarkGenerator;
import org.apache.flink.table.runtime.operators.wmassigners.WatermarkAssignerOperator;

/** {@code WatermarkAssignerOperator}. */
public final class SqlAssignerAccess {
  private static final Class<?> TYPE = WatermarkAssignerOperator.class;

  public static final TypedField<WatermarkGenerator> EXPRESSION =
      TypedField.of(TYPE, "watermarkGenerator", WatermarkGenerator.class);
  public static final TypedField<Integer> ROWTIME_COLUMN =
      TypedField.of(TYPE, "rowtimeFieldIndex", Integer.class);
  public static final TypedField<Long> IDLE_TIMEOUT =
      TypedField.of(TYPE, "idleTimeout", Long.class);
  public static final TypedField<Long> INTERVAL =
      TypedField.of(TYPE, "watermarkInterval", Long.class);
  public static final TypedField<Long> CURRENT_WATERMARK =
      TypedField.of(TYPE, "currentWatermark", Long.class);
  public static final TypedField<Long> LAST_WATERMARK =
      TypedField.of(TYPE, "lastWatermark", Long.class);
  public static final TypedField<WatermarkStatus> STATUS =
      TypedField.of(TYPE, "currentStatus", WatermarkStatus.class);

  private SqlAssignerAccess() {}
}
