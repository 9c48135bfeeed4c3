package dev.watermarkpolicy.example;

import java.util.List;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;

/** {@link OrdersPerSecond} in SQL. */
public final class OrdersPerSecondSql {
  private OrdersPerSecondSql() {}

  public static void main(String[] args) {
    Options parameters = new Options(List.of(args));
    TableEnvironment tables = TableEnvironment.create(EnvironmentSettings.inStreamingMode());
    tables.getConfig().set("pipeline.name", "orders-per-second-sql");
    tables.getConfig().set("table.local-time-zone", "UTC");
    tables.executeSql(
        """
        CREATE TABLE orders (
          kind STRING,
          ts BIGINT,
          order_time AS TO_TIMESTAMP_LTZ(ts, 3),
          WATERMARK FOR order_time AS order_time - INTERVAL '5' SECOND
        ) WITH (
          'connector' = 'kafka',
          'properties.bootstrap.servers' = %s,
          'topic' = %s,
          'properties.group.id' = 'orders-per-second-sql',
          'scan.startup.mode' = 'earliest-offset',
          'format' = 'json'
        )
        """
            .formatted(
                literal(parameters.get("bootstrap-servers", "kafka:9092")),
                literal(parameters.get("topic", "orders"))));
    tables.executeSql(
        """
        CREATE TABLE counts (orders BIGINT, window_end TIMESTAMP(3))
        WITH ('connector' = 'print', 'sink.parallelism' = '1')
        """);
    // For a policy with "filter: Job". A plain <> would also drop the orders that have no kind.
    String counted =
        parameters.has("drop-heartbeats") ? "kind IS DISTINCT FROM 'heartbeat'" : "TRUE";
    tables.executeSql(
        """
        INSERT INTO counts
        SELECT COUNT(*), window_end
        FROM TABLE(TUMBLE(TABLE orders, DESCRIPTOR(order_time), INTERVAL '1' SECOND))
        WHERE %s
        GROUP BY window_start, window_end
        """
            .formatted(counted));
  }

  private static String literal(String text) {
    return "'" + text.replace("'", "''") + "'";
  }
}
