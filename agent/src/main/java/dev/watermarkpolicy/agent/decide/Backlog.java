package dev.watermarkpolicy.agent.decide;

import java.util.List;

/** Tells a split that has nothing to read from one that is only waiting its turn. */
public interface Backlog {
  /** What is known of one split. Times are on the monotonic clock, and MIN_VALUE for never. */
  final class Answer {
    public static final Answer UNKNOWN = new Answer(Long.MIN_VALUE, Long.MIN_VALUE);

    /** When the last question was asked that got an answer. */
    public final long askedAt;

    /** All that the split held at this time has been passed on. */
    public final long drainedAt;

    public Answer(long askedAt, long drainedAt) {
      this.askedAt = askedAt;
      this.drainedAt = drainedAt;
    }

    /** What holds of two splits together. */
    public Answer and(Answer other) {
      return new Answer(Math.min(askedAt, other.askedAt), Math.min(drainedAt, other.drainedAt));
    }
  }

  /** Whether a broker answers. Otherwise all that is known is whether the reader has work. */
  boolean asksBroker();

  /** How much time has passed since the last call that counts as silence. */
  long takeWaitedMillis();

  /**
   * At least how long ago the last record of any split reached the log; 0 if that can't be seen.
   */
  long millisSinceArrival();

  /** Whether the split is kept from reading, so that its silence says nothing. */
  boolean isPaused(String split);

  /** Has these splits asked about at each interval from now on, and no others. Never blocks. */
  void watch(List<String> splits);

  Answer of(String split);

  /** The broker's partitions behind a split. The main output stands for all of the reader's. */
  List<String> partitionsOf(String split);

  /** Topics of watched splits that the broker no longer has. For any thread. */
  List<String> deletedTopics();
}
