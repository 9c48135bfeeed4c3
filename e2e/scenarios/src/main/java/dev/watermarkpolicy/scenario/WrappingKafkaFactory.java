package dev.watermarkpolicy.scenario;

import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.streaming.connectors.kafka.table.KafkaDynamicTableFactory;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.abilities.SupportsWatermarkPushDown;
import org.apache.flink.table.data.RowData;

/** Kafka's table source with a generator of its own around SQL's, as Paimon's connector has. */
public final class WrappingKafkaFactory extends KafkaDynamicTableFactory {
  static final String NAME = "kafka-wrapping-watermarks";

  @Override
  public String factoryIdentifier() {
    return NAME;
  }

  @Override
  public DynamicTableSource createDynamicTableSource(Context context) {
    return new Wrapping((ScanTableSource) super.createDynamicTableSource(context));
  }

  private static final class Wrapping extends NoPushdownKafkaFactory.ScanOnly
      implements SupportsWatermarkPushDown {
    Wrapping(ScanTableSource source) {
      super(source);
    }

    @Override
    public void applyWatermark(WatermarkStrategy<RowData> sql) {
      ((SupportsWatermarkPushDown) source)
          .applyWatermark(context -> new Wrapper(sql.createWatermarkGenerator(context)));
    }

    @Override
    public DynamicTableSource copy() {
      return new Wrapping((ScanTableSource) source.copy());
    }
  }

  private static final class Wrapper implements WatermarkGenerator<RowData> {
    private final WatermarkGenerator<RowData> sql;

    Wrapper(WatermarkGenerator<RowData> sql) {
      this.sql = sql;
    }

    @Override
    public void onEvent(RowData row, long timestamp, WatermarkOutput output) {
      sql.onEvent(row, timestamp, output);
    }

    @Override
    public void onPeriodicEmit(WatermarkOutput output) {
      sql.onPeriodicEmit(output);
    }
  }
}
