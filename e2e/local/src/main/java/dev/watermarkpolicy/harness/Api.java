package dev.watermarkpolicy.harness;

/** Where a scenario's job makes its watermarks. */
public enum Api {
  /** {@code fromSource} with a strategy: one generator for each partition. */
  SOURCE,
  /** {@code assignTimestampsAndWatermarks} after a source with none: one for each subtask. */
  ASSIGNER,
  /** A Kafka table, with the watermark pushed down into the source. */
  SQL,
  /** A table without pushdown, so that the planner adds an assigner. */
  SQL_ASSIGNER,
  /** {@code addSource} with {@code FlinkKafkaConsumer}. Flink 1 only. */
  LEGACY,
  /** {@code fromSource} on a watched directory of JSON lines. */
  FILES;

  public boolean isSql() {
    return this == SQL || this == SQL_ASSIGNER;
  }
}
