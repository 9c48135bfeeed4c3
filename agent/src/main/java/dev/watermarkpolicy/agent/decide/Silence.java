package dev.watermarkpolicy.agent.decide;

import dev.watermarkpolicy.agent.decide.Backlog.State;

/** How long one split has been silent, and what has been confirmed about it since. */
final class Silence {
  long millis;
  boolean idle;

  /** The subtask's watermark may pass this split up to here and leave no record of it late. */
  long clearedTo = Long.MIN_VALUE;

  private State state = State.UNKNOWN;
  private boolean asked;
  private long knownAt;

  void end() {
    millis = 0;
    forget();
  }

  void forget() {
    idle = false;
    clearedTo = Long.MIN_VALUE;
    state = State.UNKNOWN;
    asked = false;
  }

  boolean hasLasted(long timeoutMs) {
    return timeoutMs != Rules.NONE && millis > 0 && millis >= timeoutMs;
  }

  void askedAt(long now) {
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
    state = answer;
    if (answer != State.UNKNOWN) {
      knownAt = question.askedAt;
    }
    if (answer == State.DRAINED) {
      clearedTo = Math.max(clearedTo, question.frontier);
    }
  }

  boolean wasDrainedSince(long time) {
    return state == State.DRAINED && knownAt >= time;
  }

  boolean isUnknownSince(long time) {
    return asked && knownAt < time;
  }
}
