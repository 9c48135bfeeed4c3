package dev.watermarkpolicy.agent.kafka;

import dev.watermarkpolicy.agent.decide.Time;
import dev.watermarkpolicy.agent.support.Log;
import dev.watermarkpolicy.agent.support.Reflect;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * How far one of the job's consumers has fetched, written by its own thread, as only that may use
 * it. The offsets of records would not do: transaction markers, aborted records and compaction all
 * leave offsets at the end of a partition that no record has.
 */
public final class FetchLog {
  private static final Map<Object, FetchLog> OF_SPLIT_READER =
      Collections.synchronizedMap(new WeakHashMap<>());

  private final Map<Object, Progress> partitions = new ConcurrentHashMap<>();
  private final Method assignment;
  private final Method position;
  private final Method wakeup;
  private volatile boolean broken;
  private volatile long lastArrival = Long.MIN_VALUE;

  /** One partition's offsets. Both point just past what they count. */
  static final class Progress {
    /** Written before the position and read after it, so that it is never the older of the two. */
    volatile long recordsEnd = Long.MIN_VALUE;

    volatile long position = -1;
  }

  private FetchLog(Class<?> consumer) {
    Class<?> partition = KafkaClient.topicPartitionClass(consumer);
    assignment = Reflect.method(consumer, "assignment");
    position = Reflect.method(consumer, "position", partition, Duration.class);
    wakeup = Reflect.method(consumer, "wakeup");
  }

  /** Called from the connector's split reader after each fetch, and each change of splits. */
  public static void update(Object splitReader, Object consumer, @Nullable Object batch) {
    FetchLog log = OF_SPLIT_READER.get(splitReader);
    try {
      if (log == null) {
        log = new FetchLog(consumer.getClass());
        OF_SPLIT_READER.put(splitReader, log);
      }
      if (!log.broken) {
        if (batch != null) {
          log.noteRecords(batch);
        }
        log.notePositions(consumer);
      }
    } catch (RuntimeException e) {
      if (log != null) {
        log.broken = true;
        Log.say("Cannot follow this Kafka consumer, so its partitions will not go idle: " + e);
      }
    }
  }

  static @Nullable Progress progress(Object splitReader, Object partition) {
    FetchLog log = OF_SPLIT_READER.get(splitReader);
    return log == null || log.broken ? null : log.partitions.get(partition);
  }

  /** When a fetch last brought records, on the monotonic clock; now, if that is not known. */
  static long lastArrival(Object splitReader) {
    FetchLog log = OF_SPLIT_READER.get(splitReader);
    return log == null || log.broken ? Time.SYSTEM.monotonicMillis() : log.lastArrival;
  }

  private void noteRecords(Object batch) {
    Map<?, ?> byPartition = (Map<?, ?>) Reflect.get(batch, "consumerRecords", "records");
    if (!byPartition.isEmpty()) {
      lastArrival = Time.SYSTEM.monotonicMillis();
    }
    byPartition.forEach(
        (partition, fetched) -> {
          List<?> records = (List<?>) fetched;
          if (!records.isEmpty()) {
            Object last = records.get(records.size() - 1);
            progressOf(partition).recordsEnd = (Long) Reflect.get(last, "offset") + 1;
          }
        });
  }

  private void notePositions(Object consumer) {
    for (Object partition : (Set<?>) Reflect.call(assignment, consumer)) {
      Progress progress = progressOf(partition);
      try {
        progress.position = (Long) Reflect.call(position, consumer, partition, Duration.ZERO);
      } catch (RuntimeException e) {
        progress.position = -1;
        if (e.getClass().getSimpleName().equals("WakeupException")) {
          // It was meant for the connector's next poll.
          Reflect.call(wakeup, consumer);
          return;
        }
      }
    }
  }

  private Progress progressOf(Object partition) {
    return partitions.computeIfAbsent(partition, unused -> new Progress());
  }
}
