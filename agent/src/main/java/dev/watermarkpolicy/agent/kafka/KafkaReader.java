package dev.watermarkpolicy.agent.kafka;

import dev.watermarkpolicy.agent.access.KafkaReaderAccess;
import dev.watermarkpolicy.agent.support.Woven;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The partitions of one {@code KafkaSourceReader}, and how far it has read them. */
public final class KafkaReader {
  /** Stands for the end of a deleted partition: all that was fetched must be emitted, no more. */
  static final long NO_END = -1;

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

  /** The connector hands its consumer's properties to the reader as its configuration. */
  public Map<String, String> properties() {
    return access.config.get(reader).toMap();
  }

  public Set<String> splitIds() {
    return splits.keySet();
  }

  /** The split whose record is on its way down the chain, if any. This runs for every record. */
  public @Nullable String currentSplitId() {
    Object context = access.currentSplitContext.find(reader);
    return context == null ? null : access.splitId.get(context);
  }

  @Nullable Object partitionOf(String id) {
    Object context = splits.get(id);
    return context == null ? null : access.partition.get(access.splitState.get(context));
  }

  /** Whether the task has passed on every record before this offset. */
  boolean hasPassedOn(String id, long end) {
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
        return fetched && (emitted >= progress.recordsEnd || (end != NO_END && emitted >= end));
      }
    }
    return false;
  }

  /** When a fetch last brought records, on the monotonic clock. */
  long lastArrival() {
    long last = Long.MIN_VALUE;
    for (Object fetcher : fetchers.values()) {
      last = Math.max(last, FetchLog.lastArrival(access.splitReader.get(fetcher)));
    }
    return last;
  }

  /** Those that it has partitions of. */
  public Set<String> topics() {
    return splits.keySet().stream()
        .map(id -> id.substring(0, id.lastIndexOf('-')))
        .collect(Collectors.toSet());
  }
}
