package dev.watermarkpolicy.agent.watermark;

import dev.watermarkpolicy.agent.merge.Announcement;
import dev.watermarkpolicy.agent.merge.Feedback;
import dev.watermarkpolicy.agent.merge.IdleMarker;

/** A subtask's output, behind Flink's own merging of splits. Any call may repeat the last one. */
public interface SubtaskOutput {
  /** Raises the watermark. A lower one is ignored. */
  void emit(long watermark);

  /** Ends idleness that the job's own timeout has declared. */
  void markActive();

  /**
   * Tells watermark alignment where the subtask stands.
   *
   * @param silent whether all its splits are idle, so that no other subtask should wait for it
   * @param lowestActive the lowest watermark of the splits that are not idle, or MIN_VALUE to align
   *     on the emitted watermark
   */
  void align(boolean silent, long lowestActive);

  /** Tells the merges downstream how far they may skip this subtask. */
  void sendMarker(IdleMarker marker);

  /** Tells the merges downstream where the splits stand, while the watermark does not. */
  void announce(Announcement announcement);

  /**
   * Called at each interval while markers may be sent or feedback is needed.
   *
   * @param needsFeedback whether to ask for feedback now, and not only every few seconds
   */
  void tick(boolean needsFeedback);

  Feedback feedback();

  /** Whether the task has been waiting for a network buffer, so that no timer should send more. */
  boolean isBackpressured();

  /**
   * Sends what was emitted, which would otherwise wait for a network buffer to fill or time out.
   */
  void flush();
}
