package dev.watermarkpolicy.scenario;

import java.util.Set;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.streaming.connectors.kafka.table.KafkaDynamicTableFactory;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.factories.DynamicTableSourceFactory;

/**
 * Kafka's table source with its abilities hidden, so that the planner adds a separate watermark
 * assigner as it does for connectors without pushdown. Flink has no option for that.
 */
public final class NoPushdownKafkaFactory implements DynamicTableSourceFactory {
  static final String IDENTIFIER = "kafka-without-pushdown";

  private final KafkaDynamicTableFactory kafka = new KafkaDynamicTableFactory();

  @Override
  public String factoryIdentifier() {
    return IDENTIFIER;
  }

  @Override
  public Set<ConfigOption<?>> requiredOptions() {
    return kafka.requiredOptions();
  }

  @Override
  public Set<ConfigOption<?>> optionalOptions() {
    return kafka.optionalOptions();
  }

  @Override
  public DynamicTableSource createDynamicTableSource(Context context) {
    return new ScanOnly((ScanTableSource) kafka.createDynamicTableSource(context));
  }

  static class ScanOnly implements ScanTableSource {
    final ScanTableSource source;

    ScanOnly(ScanTableSource source) {
      this.source = source;
    }

    @Override
    public ChangelogMode getChangelogMode() {
      return source.getChangelogMode();
    }

    @Override
    public ScanRuntimeProvider getScanRuntimeProvider(ScanContext context) {
      return source.getScanRuntimeProvider(context);
    }

    @Override
    public DynamicTableSource copy() {
      return new ScanOnly((ScanTableSource) source.copy());
    }

    @Override
    public String asSummaryString() {
      return IDENTIFIER;
    }
  }
}
