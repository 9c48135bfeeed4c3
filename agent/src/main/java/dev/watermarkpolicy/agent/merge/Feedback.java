package dev.watermarkpolicy.agent.merge;

import static java.lang.Long.MIN_VALUE;

/**
 * What the merges downstream of an input tell it. A silent source sets the limit in its idle
 * markers from this, so the limit follows the job's event time wherever that is.
 */
public final class Feedback {
  public static final Feedback NONE = withoutMerge(LowestFlowing.UNUSED, false, false);
  public static final Feedback AWAITED = withoutMerge(LowestFlowing.NOT_KNOWN_YET, false, false);
  public static final Feedback UNANSWERED = withoutMerge(LowestFlowing.UNLIMITED, true, false);
  public static final Feedback BLOCKED = withoutMerge(LowestFlowing.UNLIMITED, false, true);

  /** How far the merges would skip the input on a marker that is true as of now. */
  public final long wanted;

  /** The highest merged watermark downstream. */
  public final long reached;

  public final LowestFlowing lowestFlowing;

  /** Whether some task downstream gives no feedback, as one without the agent does. */
  public final boolean unanswered;

  /** Whether markers end at an operator or output that the agent does not know. */
  public final boolean blocked;

  public Feedback(
      long wanted, long reached, LowestFlowing lowestFlowing, boolean unanswered, boolean blocked) {
    this.wanted = wanted;
    this.reached = reached;
    this.lowestFlowing = lowestFlowing;
    this.unanswered = unanswered;
    this.blocked = blocked;
  }

  private static Feedback withoutMerge(LowestFlowing lowest, boolean unanswered, boolean blocked) {
    return new Feedback(MIN_VALUE, MIN_VALUE, lowest, unanswered, blocked);
  }

  public Feedback with(LowestFlowing lowest) {
    return new Feedback(wanted, reached, lowest, unanswered, blocked);
  }

  public Feedback and(Feedback other) {
    return new Feedback(
        Math.max(wanted, other.wanted),
        Math.max(reached, other.reached),
        lowestFlowing.or(other.lowestFlowing),
        unanswered || other.unanswered,
        blocked || other.blocked);
  }
}
