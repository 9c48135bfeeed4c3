package dev.watermarkpolicy.agent.sql;

import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.generated.WatermarkGenerator;

/** A way to the rowtime of the record whose watermark has just been worked out. */
public interface Rowtime {
  long UNSEEN = Long.MIN_VALUE;

  /** Time attributes have at most three fractional digits, and all such are stored alike. */
  int PRECISION = 3;

  long of(WatermarkGenerator expression, RowData row) throws Exception;

  /** Says that records have passed unlooked at, and that the next will be looked at. */
  default void expectRecord() {}

  static Rowtime inColumn(int index) {
    return (expression, row) ->
        row.isNullAt(index) ? UNSEEN : row.getTimestamp(index, PRECISION).getMillisecond();
  }
}
