package dev.watermarkpolicy.scenario;

import java.time.Duration;
import org.apache.flink.api.common.functions.AggregateFunction;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.functions.windowing.AllWindowFunction;
import org.apache.flink.streaming.api.functions.windowing.WindowFunction;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.assigners.TumblingProcessingTimeWindows;
import org.apache.flink.streaming.api.windowing.assigners.WindowStagger;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;
import org.apache.flink.util.Collector;

/** Tumbling counts, as pairs of the window's end and its count. */
final class Windows {
  private Windows() {}

  static DataStream<Tuple2<Long, Long>> countByEventTime(DataStream<Long> times, Duration size) {
    return times.windowAll(new Tumbling(size)).aggregate(new Count(), new WithEnd());
  }

  static DataStream<Tuple2<Long, Long>> countByProcessingTime(
      DataStream<Long> times, Duration size) {
    return times
        .windowAll(TumblingProcessingTimeWindows.of(size))
        .aggregate(new Count(), new WithEnd());
  }

  /** Holds records in keyed windows, and passes them on when those fire. */
  static DataStream<Long> hold(DataStream<Long> times, Duration size) {
    return times.keyBy(time -> time % 4, Types.LONG).window(new Tumbling(size)).apply(new Each());
  }

  private static final class Each implements WindowFunction<Long, Long, Long, TimeWindow> {
    private static final long serialVersionUID = 1;

    @Override
    public void apply(Long key, TimeWindow window, Iterable<Long> times, Collector<Long> out) {
      times.forEach(out::collect);
    }
  }

  /** No factory method of Flink's class exists in both 1.18 and 2.0, but its constructor does. */
  private static final class Tumbling extends TumblingEventTimeWindows {
    private static final long serialVersionUID = 1;

    Tumbling(Duration size) {
      super(size.toMillis(), 0, WindowStagger.ALIGNED);
    }
  }

  private static final class Count implements AggregateFunction<Long, Long, Long> {
    private static final long serialVersionUID = 1;

    @Override
    public Long createAccumulator() {
      return 0L;
    }

    @Override
    public Long add(Long time, Long count) {
      return count + 1;
    }

    @Override
    public Long getResult(Long count) {
      return count;
    }

    @Override
    public Long merge(Long left, Long right) {
      return left + right;
    }
  }

  private static final class WithEnd
      implements AllWindowFunction<Long, Tuple2<Long, Long>, TimeWindow> {
    private static final long serialVersionUID = 1;

    @Override
    public void apply(TimeWindow window, Iterable<Long> count, Collector<Tuple2<Long, Long>> out) {
      out.collect(Tuple2.of(window.getEnd(), count.iterator().next()));
    }
  }
}
