package dev.watermarkpolicy.agent.downstream;

import dev.watermarkpolicy.agent.merge.Announcement;
import dev.watermarkpolicy.agent.merge.Feedback;
import dev.watermarkpolicy.agent.merge.IdleMarker;

/** Where idle markers go from one point in a task. They never enter an operator's own code. */
public interface Route {
  /** The end of a job's pipeline. */
  Route NOWHERE = new DeadEnd(Feedback.NONE);

  /** An operator or output that the agent does not know. */
  Route BLOCKED = new DeadEnd(Feedback.BLOCKED);

  /** How often tasks normally exchange their clocks and ask for feedback. */
  long CLOCK_EVERY_MS = 2000;

  void sendMarker(IdleMarker marker);

  /** Sends an announcement to the next merges. The next task answers it with feedback. */
  void announce(Announcement announcement);

  /**
   * Sends this task's clock and asks for feedback, unless that was done within the given time. The
   * next task needs the clock before the first marker, which may be held up on its way.
   */
  void sendClock(long unlessSentWithinMs);

  /** The latest feedback from the merges on this route. */
  Feedback feedback();

  /** The first event-time timer of the operator that this route enters first, or MAX_VALUE. */
  default long firstTimer() {
    return Long.MAX_VALUE;
  }

  /** A route that drops everything. */
  final class DeadEnd implements Route {
    private final Feedback feedback;

    private DeadEnd(Feedback feedback) {
      this.feedback = feedback;
    }

    @Override
    public void sendMarker(IdleMarker marker) {}

    @Override
    public void announce(Announcement announcement) {}

    @Override
    public void sendClock(long unlessSentWithinMs) {}

    @Override
    public Feedback feedback() {
      return feedback;
    }
  }
}
