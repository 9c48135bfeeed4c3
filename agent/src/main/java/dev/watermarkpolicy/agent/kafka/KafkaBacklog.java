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
  /**
   * A subtask with no partition may only be waiting for an enumerator that cannot reach the broker
   * either. It is spare once the broker has been there for longer than a client's longest backoff.
   */
  private static final long ASSIGNMENT_GRACE_MILLIS = 1500;

  private static final long NEVER = Long.MAX_VALUE;

  private final Map<?, ?> splits;
  private final Map<?, ?> fetchers;
  private final BrokerProbe probe;
  private long counted = Time.SYSTEM.monotonicMillis();
  private final AtomicBoolean outageEnded = new AtomicBoolean();
  private boolean silenceIsVoid;
  private volatile Map<?, ?> endOffsets = Map.of();
  private volatile long brokerSeenAt = NEVER;

  /** Throws if the connector is not laid out as expected. {@code onAnswer} runs on any thread. */
  public KafkaBacklog(Object reader, ClassLoader userCode, Runnable onAnswer) {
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
    outageEnded.set(true);
  }

  @Override
  public boolean asksBroker() {
    return true;
  }

  @Override
  public long takeWaitedMillis() {
    silenceIsVoid = outageEnded.getAndSet(false);
    long before = counted;
    counted = Time.SYSTEM.monotonicMillis();
    return counted - before;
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
    } else if (brokerSeenAt == NEVER) {
      probe.submit(
          client -> {
            client.ping();
            brokerSeenAt = Time.SYSTEM.monotonicMillis();
          });
    }
  }

  @Override
  public boolean hasAnswered() {
    return !probe.isBusy();
  }

  @Override
  public List<String> partitionsOf(String id) {
    return id.equals(Split.MAIN)
        ? splits.keySet().stream().map(String.class::cast).collect(Collectors.toList())
        : List.of(id);
  }

  @Override
  public State of(String id) {
    if (splits.isEmpty()) {
      boolean spare = brokerSeenAt <= Time.SYSTEM.monotonicMillis() - ASSIGNMENT_GRACE_MILLIS;
      return spare ? State.DRAINED : State.UNKNOWN;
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
