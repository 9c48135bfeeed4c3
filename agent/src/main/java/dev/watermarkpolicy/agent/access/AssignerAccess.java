package dev.watermarkpolicy.agent.access;

import org.apache.flink.api.common.eventtime.TimestampAssigner;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkGeneratorSupplier;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.streaming.runtime.operators.TimestampsAndWatermarksOperator;

/** {@code TimestampsAndWatermarksOperator}. */
public final class AssignerAccess {
  private static final Class<?> TYPE = TimestampsAndWatermarksOperator.class;

  public static final TypedField<WatermarkGeneratorSupplier<Object>> STRATEGY =
      TypedField.of(TYPE, "watermarkStrategy", WatermarkGeneratorSupplier.class);
  public static final TypedField<TimestampAssigner<Object>> TIMESTAMPS =
      TypedField.of(TYPE, "timestampAssigner", TimestampAssigner.class);
  public static final TypedField<WatermarkGenerator<Object>> GENERATOR =
      TypedField.of(TYPE, "watermarkGenerator", WatermarkGenerator.class);
  public static final TypedField<WatermarkOutput> OUTPUT =
      TypedField.of(TYPE, "wmOutput", WatermarkOutput.class);

  private AssignerAccess() {}
}
