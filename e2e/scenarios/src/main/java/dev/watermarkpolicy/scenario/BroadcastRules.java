package dev.watermarkpolicy.scenario;

import java.time.Duration;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.functions.co.BroadcastProcessFunction;
import org.apache.flink.util.Collector;

/** Connects a stream of rules, which change nothing but the watermark. */
final class BroadcastRules extends BroadcastProcessFunction<Long, Long, Long> {
  private static final long serialVersionUID = 1;

  static DataStream<Long> connect(DataStream<Long> times, DataStream<Long> rules) {
    return times
        .connect(rules.broadcast(new MapStateDescriptor<>("rules", Types.LONG, Types.LONG)))
        .process(new BroadcastRules());
  }

  /** As such streams are usually written: with no watermarks, or stamped with the end of time. */
  static WatermarkStrategy<Long> strategy(String watermarks) {
    return watermarks.equals("NONE")
        ? WatermarkStrategy.noWatermarks()
        : WatermarkStrategy.<Long>forBoundedOutOfOrderness(Duration.ofSeconds(1))
            .withTimestampAssigner((rule, kafkaTimestamp) -> Long.MAX_VALUE);
  }

  @Override
  public void processElement(Long time, ReadOnlyContext context, Collector<Long> out) {
    out.collect(time);
  }

  @Override
  public void processBroadcastElement(Long rule, Context context, Collector<Long> out) {}
}
