package dev.watermarkpolicy.agent.kafka;

import dev.watermarkpolicy.agent.access.KafkaReaderAccess;
import dev.watermarkpolicy.agent.support.Woven;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The partitions of one {@code KafkaSourceReader}, and how far it has read them. */
public final class KafkaReader {
  public final Object reader;
  public final KafkaReaderAccess access;
  private final Map<String, Object> splits;
  private final Map<Integer, Object> fetchers;

  /** Throws if the connector is not laid out as expected. */
  public KafkaReader(Object reader) {
    this.reader = reader;
    access = new KafkaReaderAccess(reader.getClass());
    Woven.require(access.splitReaderClass);
    splits = access.splitContexts.get(reader);
    fetchers = access.fetchers.get(access.fetcherManager.get(reader));
  }

  /** The consumer's properties, which the connector also uses as the reader's configuration. */
  public Map<String, String> properties() {
    return access.config.get(reader).toMap();
  }

  public Set<String> splitIds() {
    return splits.keySet();
  }

  /** The split whose record is being emitted, if any. This runs for every record. */
  public @Nullable String currentSplitId() {
    Object context = access.currentSplitContext.find(reader);
    return context == null ? null : access.splitId.get(context);
  }

  /** Whether the reader has the partition, or has read it up to its stopping offset. */
  boolean wasEverAssigned(Partition partition) {
    return splits.containsKey(partition.toString())
        || access
            .partitionsWithMetrics
            .get(access.metrics.get(reader))
            .containsKey(access.client.newPartition(partition.topic, partition.number));
  }

  /** The offset after the last record that was emitted. Negative if there is none yet. */
  long nextOffset(String id) {
    Object context = splits.get(id);
    return context == null ? -1 : access.currentOffset.get(access.splitState.get(context));
  }

  /**
   * Whether the task has emitted every record before this offset. For {@link
   * PartitionState#DELETED}, that is every record that the consumer has fetched.
   */
  boolean hasEmittedUpTo(String id, long end) {
    Object context = splits.get(id);
    if (context == null) {
      return false;
    }
    Object state = access.splitState.get(context);
    for (Object fetcher : fetchers.values()) {
      FetchLog.Progress progress =
          FetchLog.progress(access.splitReader.get(fetcher), access.partition.get(state));
      if (progress != null) {
        boolean fetched = progress.position >= end;
        long emitted = access.currentOffset.get(state);
        return fetched
            && (emitted >= progress.recordsEnd
                || (end != PartitionState.DELETED && emitted >= end));
      }
    }
    return false;
  }

  /** False until the consumer has been given the partition. */
  boolean hasEmittedAllFetched(String id) {
    return hasEmittedUpTo(id, PartitionState.DELETED);
  }

  /** When a fetch last brought records, on the monotonic clock. */
  long lastArrival() {
    long last = Long.MIN_VALUE;
    for (Object fetcher : fetchers.values()) {
      last = Math.max(last, FetchLog.lastArrival(access.splitReader.get(fetcher)));
    }
    return last;
  }

  /** The topics of the reader's partitions. */
  public Set<String> topics() {
    return splits.keySet().stream()
        .map(id -> Partition.named(id).topic)
        .collect(Collectors.toSet());
  }
}
