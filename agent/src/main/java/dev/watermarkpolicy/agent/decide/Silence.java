package dev.watermarkpolicy.agent.decide;

import dev.watermarkpolicy.agent.decide.Backlog.State;

/** How long one split has been silent, and what has been confirmed about it since. */
final class Silence {
  long millis;
  boolean idle;

  /** The subtask's watermark may pass this split up to here and leave no record of it late. */
  long clearedTo = Long.MIN_VALUE;

  private boolean drained;
  private boolean asked;
  private boolean askedPastTimeout;
  private long knownAt;

  void end() {
    millis = 0;
    forget();
  }

  void forget() {
    idle = false;
    clearedTo = Long.MIN_VALUE;
    drained = false;
    asked = false;
  }

  boolean hasLasted(long timeoutMs) {
    return timeoutMs != Rules.NONE && millis > 0 && millis >= timeoutMs;
  }

  void askedAt(long now, long timeoutMs) {
    askedPastTimeout = hasLasted(timeoutMs);
    if (!asked) {
      asked = true;
      knownAt = now;
    }
  }

  void answered(State answer, Question question) {
    if (!asked) {
      // A record came after the question.
      return;
    }
    // An earlier confirmation leaves room for a record that came in time and is not yet read.
    drained = answer == State.DRAINED && askedPastTimeout;
    if (answer != State.UNKNOWN) {
      knownAt = question.askedAt;
    }
    if (drained) {
      clearedTo = Math.max(clearedTo, question.frontier);
    }
  }

  boolean wasDrainedSince(long time) {
    return drained && knownAt >= time;
  }

  boolean isUnknownSince(long time) {
    return asked && knownAt < time;
  }
}
