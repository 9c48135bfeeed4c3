package dev.watermarkpolicy.agent.source;

import dev.watermarkpolicy.agent.downstream.HeldRecords;
import dev.watermarkpolicy.agent.merge.Announcement;
import dev.watermarkpolicy.agent.merge.Feedback;
import dev.watermarkpolicy.agent.merge.IdleMarker;
import dev.watermarkpolicy.agent.watermark.SubtaskOutput;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/**
 * The output of an assigner that stands behind asynchronous look-ups, which let records overtake
 * one another. A watermark waits here for the records that were still in a look-up when it was
 * made, as a watermark from the source would.
 */
final class AfterLookUps implements SubtaskOutput {
  private final SubtaskOutput subtaskOutput;
  private final List<Supplier<Set<Object>>> stages;
  private long wanted = Long.MIN_VALUE;
  private long pending = Long.MIN_VALUE;
  private int stage;
  private Set<Object> awaited = new HashSet<>();

  AfterLookUps(SubtaskOutput subtaskOutput, HeldRecords held) {
    this.subtaskOutput = subtaskOutput;
    stages = held.waitingForLookUps();
  }

  @Override
  public void emit(long watermark) {
    wanted = Math.max(wanted, watermark);
  }

  @Override
  public void tick(boolean needsFeedback) {
    awaited.retainAll(stages.get(Math.max(0, stage - 1)).get());
    if (releasePending()) {
      pending = wanted;
      stage = 0;
      releasePending();
    }
    subtaskOutput.tick(needsFeedback);
  }

  /** A record that leaves one look-up may enter the next, so they are waited for in turn. */
  private boolean releasePending() {
    while (awaited.isEmpty() && stage < stages.size()) {
      awaited = stages.get(stage++).get();
    }
    if (awaited.isEmpty()) {
      subtaskOutput.emit(pending);
    }
    return awaited.isEmpty();
  }

  @Override
  public void markActive() {
    subtaskOutput.markActive();
  }

  @Override
  public Feedback feedback() {
    return subtaskOutput.feedback();
  }

  @Override
  public boolean isBackpressured() {
    return subtaskOutput.isBackpressured();
  }

  @Override
  public void align(boolean silent, long lowestActive) {
    subtaskOutput.align(silent, lowestActive);
  }

  @Override
  public void sendMarker(IdleMarker marker) {
    subtaskOutput.sendMarker(marker);
  }

  @Override
  public void announce(Announcement announcement) {
    subtaskOutput.announce(announcement);
  }

  @Override
  public void flush() {
    subtaskOutput.flush();
  }
}
