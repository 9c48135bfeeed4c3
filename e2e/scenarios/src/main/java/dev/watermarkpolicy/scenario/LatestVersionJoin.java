package dev.watermarkpolicy.scenario;

import java.io.IOException;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.functions.co.KeyedCoProcessFunction;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/** Joins each record with the latest version of its key, which one record in a hundred updates. */
final class LatestVersionJoin extends KeyedCoProcessFunction<Long, Long, Long, Long> {
  private static final long serialVersionUID = 1;
  private static final int KEYS = 1009;

  private transient @Nullable ValueState<Long> version;

  static DataStream<Long> withItself(DataStream<Long> times) {
    return times
        .connect(times.filter(time -> time % 100 == 0))
        .keyBy(time -> time % KEYS, time -> time % KEYS, Types.LONG)
        .process(new LatestVersionJoin());
  }

  @Override
  public void processElement1(Long time, Context context, Collector<Long> out) throws IOException {
    Long latest = version().value();
    out.collect(latest == null ? time : latest);
  }

  @Override
  public void processElement2(Long time, Context context, Collector<Long> out) throws IOException {
    version().update(time);
  }

  /** No signature of {@code open} exists in both Flink 1.18 and 2.0. */
  private ValueState<Long> version() {
    if (version == null) {
      version = getRuntimeContext().getState(new ValueStateDescriptor<>("version", Types.LONG));
    }
    return version;
  }
}
