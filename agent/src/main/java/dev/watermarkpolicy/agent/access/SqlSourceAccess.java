package dev.watermarkpolicy.agent.access;

import org.apache.flink.table.runtime.generated.GeneratedWatermarkGeneratorSupplier.DefaultWatermarkGenerator;
import org.apache.flink.table.runtime.generated.WatermarkGenerator;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.table.types.logical.LogicalType;
import org.jspecify.annotations.Nullable;

/** What a source with a pushed-down watermark is made of. */
public final class SqlSourceAccess {
  private SqlSourceAccess() {}

  /** The row that a generated projection reuses for its results, or null if it has none. */
  public static @Nullable Object projectedRow(Object calc) {
    TypedField<Object> out = TypedField.ifPresent(calc.getClass(), "out", Object.class);
    return out == null ? null : out.find(calc);
  }

  /** {@code DefaultWatermarkGenerator}. */
  public static final class Generator {
    public static final TypedField<WatermarkGenerator> EXPRESSION =
        TypedField.of(
            DefaultWatermarkGenerator.class, "innerWatermarkGenerator", WatermarkGenerator.class);

    private Generator() {}
  }

  /** {@code RowDataSerializer}. */
  public static final class Serializer {
    public static final TypedField<LogicalType[]> COLUMNS =
        TypedField.of(RowDataSerializer.class, "types", LogicalType[].class);

    private Serializer() {}
  }
}
