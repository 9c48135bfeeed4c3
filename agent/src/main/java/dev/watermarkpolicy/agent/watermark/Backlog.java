package dev.watermarkpolicy.agent.watermark;

import dev.watermarkpolicy.protocol.BacklogGuard;
import java.util.List;

/**
 * What one subtask has yet to read. It distinguishes a split that has no records from one whose
 * records are only waiting to be read. Calls come from the task's thread unless a method says
 * otherwise, and none blocks.
 */
public interface Backlog {
  long READ_LAG_UNKNOWN = -1;

  /**
   * A source is given this long for its first record, because no TaskManager can see an enumerator
   * that is still listing, or a reader that is connecting.
   */
  long FIRST_RECORD_MS = 20_000;

  /** A task that had to wait for input this recently counts as caught up. */
  long CAUGHT_UP_MS = 1000;

  /** What is known about one split. Times are on the monotonic clock, and MIN_VALUE means never. */
  final class Answer {
    public static final Answer UNKNOWN = new Answer(Long.MIN_VALUE, Long.MIN_VALUE);

    /** When the latest request that got a reply was sent. */
    public final long queriedAt;

    /**
     * Every record that the split held at this time has been emitted, and no partition that the
     * subtask has yet to be given held any.
     */
    public final long drainedAt;

    public Answer(long queriedAt, long drainedAt) {
      this.queriedAt = queriedAt;
      this.drainedAt = drainedAt;
    }

    /** What is true of both splits. */
    public Answer and(Answer other) {
      return new Answer(Math.min(queriedAt, other.queriedAt), Math.min(drainedAt, other.drainedAt));
    }
  }

  BacklogGuard guard();

  /** Whether answers come from a broker. Otherwise they only show whether the reader has work. */
  default boolean queriesBroker() {
    return guard() == BacklogGuard.BROKER;
  }

  /** How much of the time since the last call counts as silence. Every decision starts with it. */
  long takeSilentMillis();

  /** At least how long ago the last record of any split reached the log, or 0 if unknown. */
  long millisSinceArrival();

  /** Whether the split could not be read just now, so that its idle timeout must start again. */
  boolean isPaused(String split);

  /**
   * Sets the splits for which {@link #of} is kept up to date. It is called at each interval, after
   * the caller has taken in the splits that the reader has gained.
   */
  void watch(List<String> splits);

  Answer of(String split);

  /**
   * Whether the task had to wait for input in the last interval, and was ready for this split's
   * records. This is known without asking a broker, but it does not prove that nothing is unread.
   */
  boolean waitedFor(String split);

  /**
   * How long the record that this split emitted last had waited in the log, or {@link
   * #READ_LAG_UNKNOWN}. It is called at each interval in which the split had records, and only
   * while a setting can skip silent inputs.
   */
  default long readLagMillis(String split) {
    return 0;
  }

  /**
   * Partitions that may have records and that Flink has yet to give to this subtask. The subtask's
   * watermark stands still while there are any. It is called at each interval, and only while a
   * setting can skip silent inputs.
   */
  default List<String> undiscoveredPartitions() {
    return List.of();
  }

  /** Whether a watched split may ever have had a record, including before the job was restored. */
  default boolean wasWritten(String split) {
    return !split.equals(Split.MAIN);
  }

  /** The Kafka partitions behind a split. The main output stands for all of the reader's. */
  List<String> partitionsOf(String split);

  /** The reader's topics that have been deleted. Any thread may call this. */
  List<String> deletedTopics();
}
