package dev.watermarkpolicy.agent.kafka;

import dev.watermarkpolicy.agent.decide.Backlog;
import dev.watermarkpolicy.agent.decide.Split;
import dev.watermarkpolicy.agent.decide.Time;
import dev.watermarkpolicy.agent.support.Reflect;
import dev.watermarkpolicy.agent.support.Woven;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A partition is drained when the consumer has reached the end offset that the broker gave, and the
 * task has emitted every record that the consumer fetched.
 */
public final class KafkaBacklog implements Backlog {
  private final Map<?, ?> splits;
  private final Map<?, ?> fetchers;
  private final BrokerProbe probe;
  private final Assignment assignment;
  private long counted = Time.SYSTEM.monotonicMillis();
  private final AtomicBoolean outageEnded = new AtomicBoolean();
  private boolean silenceIsVoid;
  private volatile Map<?, ?> endOffsets = Map.of();
  private volatile long undisturbedSince = Time.SYSTEM.monotonicMillis();

  /** Throws if the connector is not laid out as expected. {@code onAnswer} runs on any thread. */
  public KafkaBacklog(Object reader, boolean restored, ClassLoader userCode, Runnable onAnswer) {
    Class<?> splitReader = KafkaReaders.splitReaderClass(reader);
    if (!Woven.is(splitReader)) {
      throw new IllegalStateException(splitReader.getName() + " is not woven");
    }
    Class<?> consumer;
    try {
      consumer = splitReader.getDeclaredField("consumer").getType();
    } catch (NoSuchFieldException e) {
      throw new IllegalStateException(e);
    }
    splits = (Map<?, ?>) Reflect.get(reader, "splitStates");
    fetchers = (Map<?, ?>) Reflect.get(reader, "splitFetcherManager", "fetchers");
    assignment = new Assignment(reader, restored);
    Map<String, String> properties = KafkaReaders.properties(reader);
    probe =
        new BrokerProbe(
            () -> new KafkaClient(consumer, properties), userCode, this::brokerIsBack, onAnswer);
  }

  /**
   * Silence during an outage says nothing, and the producers that queued their records through it
   * come back one by one. So every timeout starts anew.
   */
  private void brokerIsBack() {
    endOffsets = Map.of();
    undisturbedSince = Time.SYSTEM.monotonicMillis();
    outageEnded.set(true);
  }

  @Override
  public boolean asksBroker() {
    return true;
  }

  @Override
  public long takeWaitedMillis() {
    silenceIsVoid = outageEnded.getAndSet(false);
    if (!splits.isEmpty()) {
      assignment.arrived();
    }
    long before = counted;
    counted = Time.SYSTEM.monotonicMillis();
    return counted - before;
  }

  @Override
  public long millisSinceArrival() {
    long last = undisturbedSince;
    for (Object fetcher : fetchers.values()) {
      last = Math.max(last, FetchLog.lastArrival(Reflect.get(fetcher, "splitReader")));
    }
    return Math.max(0, Time.SYSTEM.monotonicMillis() - last);
  }

  /** Alignment needs no such care: if a paused partition has records, the broker says so. */
  @Override
  public boolean isPaused(String split) {
    return silenceIsVoid;
  }

  @Override
  public void ask(List<String> ids) {
    List<Object> partitions = new ArrayList<>();
    for (String asked : ids) {
      for (String id : partitionsOf(asked)) {
        Object state = stateOf(id);
        if (state != null) {
          partitions.add(Reflect.get(state, "tp"));
        }
      }
    }
    endOffsets = Map.of();
    if (!partitions.isEmpty()) {
      probe.submit(client -> endOffsets = client.endOffsets(partitions));
    } else if (!assignment.isKnown()) {
      probe.submit(client -> assignment.learn(client.partitions()));
    }
  }

  @Override
  public boolean hasAnswered() {
    return !probe.isBusy();
  }

  @Override
  public List<String> partitionsOf(String id) {
    if (!id.equals(Split.MAIN)) {
      return List.of(id);
    }
    return splits.isEmpty()
        ? assignment.due()
        : splits.keySet().stream().map(String.class::cast).collect(Collectors.toList());
  }

  @Override
  public State of(String id) {
    if (splits.isEmpty()) {
      return assignment.isSpare() ? State.DRAINED : State.UNKNOWN;
    }
    State worst = State.DRAINED;
    for (String partition : partitionsOf(id)) {
      State state = ofPartition(partition);
      worst = state == State.DRAINED || worst == State.UNKNOWN ? worst : state;
    }
    return worst;
  }

  private State ofPartition(String id) {
    Object state = stateOf(id);
    if (state == null) {
      return State.UNKNOWN;
    }
    Object partition = Reflect.get(state, "tp");
    Long end = (Long) endOffsets.get(partition);
    FetchLog.Progress progress = progressOf(partition);
    if (end == null || progress == null) {
      return State.UNKNOWN;
    }
    long position = progress.position;
    long emitted = (Long) Reflect.get(state, "currentOffset");
    if (emitted < progress.recordsEnd) {
      return State.UNREAD;
    }
    if (position < 0) {
      return State.UNKNOWN;
    }
    return position >= end ? State.DRAINED : State.UNREAD;
  }

  private @Nullable Object stateOf(String id) {
    Object context = splits.get(id);
    return context == null ? null : Reflect.get(context, "state");
  }

  private FetchLog.@Nullable Progress progressOf(Object partition) {
    for (Object fetcher : fetchers.values()) {
      FetchLog.Progress progress =
          FetchLog.progress(Reflect.get(fetcher, "splitReader"), partition);
      if (progress != null) {
        return progress;
      }
    }
    return null;
  }

  public void close() {
    probe.close();
  }
}
