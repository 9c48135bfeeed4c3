package dev.watermarkpolicy.scenario;

import java.time.Duration;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.functions.co.ProcessJoinFunction;
import org.apache.flink.util.Collector;

/** An interval join, which drops late records without counting them. From Flink 1.19. */
final class Join extends ProcessJoinFunction<Long, Long, Long> {
  private static final long serialVersionUID = 1;

  static DataStream<Long> of(DataStream<Long> left, DataStream<Long> right) {
    return left.keyBy(time -> 0L, Types.LONG)
        .intervalJoin(right.keyBy(time -> 0L, Types.LONG))
        .between(Duration.ZERO, Duration.ofMillis(100))
        .process(new Join());
  }

  @Override
  public void processElement(Long left, Long right, Context context, Collector<Long> out) {
    out.collect(left);
  }
}
