package dev.watermarkpolicy.harness;

import dev.watermarkpolicy.kit.Unchecked;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.ObjLongConsumer;

/**
 * Live traffic: ten records a second on each of some partitions. One thread writes them all, so a
 * pause of this JVM never makes one partition lag behind another.
 */
public final class LiveTraffic implements AutoCloseable {
  private static final long PERIOD_MILLIS = 100;

  private final ObjLongConsumer<Integer> send;
  private final long offsetMillis;
  private final int[] partitions;
  private final Map<Integer, List<Long>> held = new HashMap<>();
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(
          task -> {
            Thread thread = new Thread(task, "flow");
            thread.setDaemon(true);
            return thread;
          });

  LiveTraffic(ObjLongConsumer<Integer> send, Duration offset, int[] partitions) {
    this.send = send;
    this.offsetMillis = offset.toMillis();
    this.partitions = partitions;
    var unused = timer.scheduleWithFixedDelay(this::tick, 0, PERIOD_MILLIS, TimeUnit.MILLISECONDS);
  }

  /** The event time that a record sent now would carry. */
  public long now() {
    return System.currentTimeMillis() + offsetMillis;
  }

  /** An outage of the partition's producer: its records queue up until {@link #release}. */
  public synchronized void hold(int partition) {
    held.putIfAbsent(partition, new ArrayList<>());
  }

  public synchronized void release(int partition) {
    held.getOrDefault(partition, List.of()).forEach(time -> send.accept(partition, time));
    held.remove(partition);
  }

  /** Returns once the last record is handed to the producer. */
  @Override
  public void close() {
    timer.shutdown();
    Unchecked.run(() -> timer.awaitTermination(1, TimeUnit.MINUTES));
  }

  private synchronized void tick() {
    long time = now();
    for (int partition : partitions) {
      List<Long> queue = held.get(partition);
      if (queue == null) {
        send.accept(partition, time);
      } else {
        queue.add(time);
      }
    }
  }
}
