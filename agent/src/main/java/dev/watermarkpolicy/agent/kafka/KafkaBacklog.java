package dev.watermarkpolicy.agent.kafka;

import dev.watermarkpolicy.agent.support.Time;
import dev.watermarkpolicy.agent.watermark.Backlog;
import dev.watermarkpolicy.agent.watermark.Split;
import dev.watermarkpolicy.protocol.BacklogGuard;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.apache.flink.runtime.execution.Environment;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;

/**
 * The backlog of a subtask that reads Kafka. A partition is drained when the consumer has reached
 * the end offset that the broker gave, and the task has emitted every record before it. No split
 * counts as drained past the time up to which the subtask is known to have all its partitions.
 */
public final class KafkaBacklog implements Backlog {
  private static final int MOST_DELETED_NAMED = 10;

  private final KafkaReader reader;
  private final Backlog withoutBroker;
  private final ProbeMembership probe;
  private final Discovery discovery;
  private final Runnable onAnswer;

  /** By split id. The probe's thread and the metrics thread read it too. */
  private final Map<String, PartitionBacklog> partitions = new ConcurrentHashMap<>();

  private long countedAt = Time.SYSTEM.monotonicMillis();
  private long lastRecoveryAt = countedAt;
  private volatile List<String> watchedSplits = List.of();

  /** Whether a setting can skip silent inputs, which shows in the calls of the last interval. */
  private boolean followsAll;

  private boolean askedSinceWatch;

  /** {@code onAnswer} runs on any thread. Throws if the connector is not laid out as expected. */
  public KafkaBacklog(
      KafkaReader reader,
      AbstractStreamOperator<?> source,
      Backlog withoutBroker,
      Runnable onAnswer) {
    this.reader = reader;
    this.withoutBroker = withoutBroker;
    this.onAnswer = onAnswer;
    SubtaskShare share = Subscription.shareOf(reader.reader, reader.access);
    boolean listsAllTopics = share == null || share.pattern != null;
    probe = new ProbeMembership(reader, source, listsAllTopics, this::afterRound);
    Environment task = source.getContainingTask().getEnvironment();
    DiscoverySettings settings =
        new DiscoverySettings(
            reader.properties(),
            task.getTaskStateManager().getRestoreCheckpointId().isPresent(),
            task.getExecutionId().getAttemptNumber() == 0);
    discovery =
        share == null
            ? new BlindDiscovery(Time.SYSTEM)
            : new ListingDiscovery(share, settings, probe::isReadByAnother, Time.SYSTEM);
  }

  @Override
  public BacklogGuard guard() {
    return BacklogGuard.BROKER;
  }

  @Override
  public long takeSilentMillis() {
    withoutBroker.takeSilentMillis();
    long before = countedAt;
    countedAt = Time.SYSTEM.monotonicMillis();
    if (isInUse()) {
      for (PartitionBacklog partition : partitions.values()) {
        partition.update(probe.cluster());
        lastRecoveryAt = partition.hasJustRecovered() ? countedAt : lastRecoveryAt;
      }
      updateInterest();
    }
    return countedAt - before;
  }

  @Override
  public long millisSinceArrival() {
    long last = Math.max(lastRecoveryAt, reader.lastArrival());
    return Math.max(0, Time.SYSTEM.monotonicMillis() - last);
  }

  /**
   * A partition's idle timeout starts again after its outage, because the producers that queued
   * records meanwhile reconnect one by one. A pause for watermark alignment needs no such care: if
   * the paused partition has records, its end offset shows them.
   */
  @Override
  public boolean isPaused(String split) {
    return isInUse() && backlogsOf(split).stream().anyMatch(PartitionBacklog::hasJustRecovered);
  }

  @Override
  public void watch(List<String> splits) {
    watchedSplits = splits;
    followsAll = askedSinceWatch;
    askedSinceWatch = false;
    if (!isInUse()) {
      partitions.clear();
      probe.setInterest(new Interest());
      return;
    }
    partitions.keySet().retainAll(reader.splitIds());
    for (String id : reader.splitIds()) {
      partitions.computeIfAbsent(id, unused -> new PartitionBacklog(Partition.named(id)));
    }
    Set<Partition> assigned =
        partitions.values().stream().map(it -> it.partition).collect(Collectors.toSet());
    probe.join(assigned);
    discovery.noteAssigned(assigned, reader::wasEverAssigned);
    updateInterest();
  }

  private boolean isInUse() {
    return followsAll || !watchedSplits.isEmpty();
  }

  private void updateInterest() {
    Interest interest = new Interest();
    interest.urgent = !watchedSplits.isEmpty();
    for (String split : watchedSplits) {
      for (PartitionBacklog backlog : backlogsOf(split)) {
        (backlog.isFarBehind(countedAt) ? interest.sampled : interest.watched)
            .add(backlog.partition);
      }
    }
    if (followsAll) {
      partitions.values().forEach(backlog -> interest.sampled.add(backlog.partition));
    }
    discovery.update(probe.cluster(), interest);
    probe.setInterest(interest);
  }

  /** Runs on the probe's thread, so that samples are taken even while the task is blocked. */
  private void afterRound(ClusterState cluster) {
    for (PartitionBacklog backlog : partitions.values()) {
      Reply<Long> end = cluster.endOffset(backlog.partition);
      if (end != null) {
        backlog.readLag.add(end);
      }
    }
    if (!watchedSplits.isEmpty()) {
      onAnswer.run();
    }
  }

  /** Any thread may call this. */
  public void close() {
    probe.leave();
  }

  @Override
  public Answer of(String split) {
    Answer answer =
        new Answer(Math.min(countedAt, discovery.unansweredSince()), discovery.completeAt());
    if (split.equals(Split.MAIN) && reader.splitIds().isEmpty()) {
      return discovery.awaited().isEmpty() ? answer : Answer.UNKNOWN;
    }
    for (String id : partitionsOf(split)) {
      PartitionBacklog backlog = partitions.get(id);
      answer =
          answer.and(
              backlog == null
                  ? Answer.UNKNOWN
                  : backlog.answer(end -> reader.hasEmittedUpTo(id, end)));
    }
    return answer;
  }

  /** The task also waits for input while its consumer is starting, which does not count. */
  @Override
  public boolean waitedFor(String split) {
    return partitionsOf(split).stream()
        .allMatch(id -> withoutBroker.waitedFor(id) && reader.hasEmittedAllFetched(id));
  }

  /**
   * For the main output, which stands for all partitions, this is the least lag among those that
   * had records: the newest timestamp comes from the partition that is least behind.
   */
  @Override
  public long readLagMillis(String split) {
    askedSinceWatch = true;
    long now = Time.SYSTEM.monotonicMillis();
    long least = Long.MAX_VALUE;
    for (String id : partitionsOf(split)) {
      PartitionBacklog backlog = partitions.get(id);
      long next = reader.nextOffset(id);
      if (backlog != null && next > 0 && (backlog.hasAdvancedTo(next) || id.equals(split))) {
        // READ_LAG_UNKNOWN is negative, so it wins.
        least = Math.min(least, backlog.readLag.millisInLog(next - 1, now));
      }
    }
    if (least == Long.MAX_VALUE || least == READ_LAG_UNKNOWN) {
      return READ_LAG_UNKNOWN;
    }
    // A record that was emitted during this interval may have left before it was sampled.
    return least <= probe.watermarkIntervalMs ? 0 : least;
  }

  @Override
  public List<String> undiscoveredPartitions() {
    askedSinceWatch = true;
    return isInUse() ? discovery.awaited() : List.of();
  }

  @Override
  public boolean wasWritten(String split) {
    return backlogsOf(split).stream().anyMatch(PartitionBacklog::wasWritten);
  }

  @Override
  public List<String> partitionsOf(String split) {
    if (!split.equals(Split.MAIN)) {
      return List.of(split);
    }
    return reader.splitIds().isEmpty() ? discovery.awaited() : List.copyOf(reader.splitIds());
  }

  private Collection<PartitionBacklog> backlogsOf(String split) {
    if (split.equals(Split.MAIN)) {
      return partitions.values();
    }
    PartitionBacklog backlog = partitions.get(split);
    return backlog == null ? List.of() : List.of(backlog);
  }

  @Override
  public List<String> deletedTopics() {
    return partitions.values().stream()
        .map(backlog -> backlog.partition)
        .filter(probe.cluster()::isDeleted)
        .map(partition -> partition.topic)
        .distinct()
        .sorted()
        .limit(MOST_DELETED_NAMED)
        .collect(Collectors.toList());
  }
}
