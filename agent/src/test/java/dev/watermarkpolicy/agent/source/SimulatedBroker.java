package dev.watermarkpolicy.agent.source;

import dev.watermarkpolicy.agent.support.Time;
import dev.watermarkpolicy.agent.watermark.Backlog;
import dev.watermarkpolicy.agent.watermark.Split;
import dev.watermarkpolicy.protocol.BacklogGuard;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The partitions of one subtask, and a broker that takes its time to tell where they end. */
final class SimulatedBroker implements Backlog {
  final Map<String, Partition> partitions = new HashMap<>();
  boolean down;
  long delayMs;
  long lastWrite;
  LinkageError fault;
  List<String> undiscovered = List.of();

  private final Time time;
  private final Map<String, Long> drainedAt = new HashMap<>();
  private List<String> watched = List.of();
  private Question pending;
  private Question answered = new Question(Long.MIN_VALUE, Long.MIN_VALUE, Map.of());
  private long nextQuestionAt = Long.MIN_VALUE;
  private long counted;

  static final class Partition {
    final List<Long> log = new ArrayList<>();

    /** By offset. A record without an entry is taken to be read as soon as it is written. */
    final Map<Integer, Long> writtenAt = new HashMap<>();

    int read;
  }

  /** As if the end offsets were sampled too seldom to tell when a record arrived. */
  boolean missesSamples;

  private record Question(long queriedAt, long answerAt, Map<String, Integer> ends) {}

  SimulatedBroker(Time time) {
    this.time = time;
    counted = time.monotonicMillis();
  }

  /** Asks if that is due, and tells whether an answer has just come. */
  boolean deliver() {
    long now = time.monotonicMillis();
    if (pending == null && now >= nextQuestionAt && !watched.isEmpty() && !down) {
      Map<String, Integer> ends = new HashMap<>();
      watched.forEach(
          id -> ends.put(id, id.equals(Split.MAIN) ? 0 : partitions.get(id).log.size()));
      pending = new Question(now, now + delayMs, ends);
      nextQuestionAt = now + SimulatedJob.INTERVAL;
    }
    if (pending == null || now < pending.answerAt()) {
      return false;
    }
    answered = pending;
    pending = null;
    return true;
  }

  @Override
  public BacklogGuard guard() {
    return BacklogGuard.BROKER;
  }

  @Override
  public long takeSilentMillis() {
    if (fault != null) {
      throw fault;
    }
    long before = counted;
    counted = time.monotonicMillis();
    return counted - before;
  }

  @Override
  public long millisSinceArrival() {
    return time.monotonicMillis() - lastWrite;
  }

  @Override
  public boolean isPaused(String split) {
    return false;
  }

  @Override
  public void watch(List<String> splits) {
    watched = splits;
  }

  @Override
  public Answer of(String split) {
    Integer end = answered.ends().get(split);
    if (end == null) {
      return Answer.UNKNOWN;
    }
    if (split.equals(Split.MAIN) ? partitions.isEmpty() : partitions.get(split).read >= end) {
      drainedAt.put(split, answered.queriedAt());
    }
    return new Answer(answered.queriedAt(), drainedAt.getOrDefault(split, Long.MIN_VALUE));
  }

  @Override
  public boolean waitedFor(String split) {
    Partition partition = partitions.get(split);
    return partition == null || partition.read == partition.log.size();
  }

  @Override
  public long readLagMillis(String split) {
    if (missesSamples) {
      return READ_LAG_UNKNOWN;
    }
    Partition partition = partitions.get(split);
    if (partition == null || partition.read == partition.log.size()) {
      return 0;
    }
    long now = time.monotonicMillis();
    return now - partition.writtenAt.getOrDefault(partition.read - 1, now);
  }

  @Override
  public List<String> undiscoveredPartitions() {
    return undiscovered;
  }

  @Override
  public boolean wasWritten(String split) {
    return partitions.containsKey(split) && !partitions.get(split).log.isEmpty();
  }

  @Override
  public List<String> partitionsOf(String split) {
    return split.equals(Split.MAIN) ? List.of() : List.of(split);
  }

  @Override
  public List<String> deletedTopics() {
    return List.of();
  }
}
