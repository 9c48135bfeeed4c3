package dev.watermarkpolicy.agent.decide;

import java.util.List;

/** Tells a split that has nothing to read from one that is only waiting its turn. */
public interface Backlog {
  /** What is known of the records that a split held when the last question was asked. */
  enum State {
    DRAINED,
    UNREAD,
    UNKNOWN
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

  /** Asks without blocking. Not called again until {@link #hasAnswered}. */
  void ask(List<String> splits);

  boolean hasAnswered();

  State of(String split);

  /** The broker's partitions behind a split. The main output stands for all of the reader's. */
  List<String> partitionsOf(String split);
}
