package dev.watermarkpolicy.scenario;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.flink.streaming.api.datastream.AsyncDataStream;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.functions.async.AsyncFunction;
import org.apache.flink.streaming.api.functions.async.ResultFuture;

/** An asynchronous look-up that takes long for event times which end in 777 milliseconds. */
final class SlowLookUp implements AsyncFunction<Long, Long> {
  private static final long serialVersionUID = 1;

  private final long slowMillis;

  private SlowLookUp(long slowMillis) {
    this.slowMillis = slowMillis;
  }

  static DataStream<Long> after(DataStream<Long> times, Duration slow) {
    return AsyncDataStream.unorderedWait(
        times, new SlowLookUp(slow.toMillis()), 10, TimeUnit.MINUTES, 1000);
  }

  @Override
  public void asyncInvoke(Long time, ResultFuture<Long> result) {
    CompletableFuture.delayedExecutor(time % 1000 == 777 ? slowMillis : 0, TimeUnit.MILLISECONDS)
        .execute(() -> result.complete(List.of(time)));
  }
}
