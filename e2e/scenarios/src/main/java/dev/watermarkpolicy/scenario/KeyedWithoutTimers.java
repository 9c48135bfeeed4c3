package dev.watermarkpolicy.scenario;

import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;

/** A keyed function that could set timers and sets none, as one that enriches records does. */
final class KeyedWithoutTimers extends KeyedProcessFunction<Long, Long, Long> {
  private static final long serialVersionUID = 1;

  static DataStream<Long> after(DataStream<Long> times) {
    return times.keyBy(time -> time % 4, Types.LONG).process(new KeyedWithoutTimers());
  }

  @Override
  public void processElement(Long time, Context context, Collector<Long> out) {
    out.collect(time);
  }
}
