package dev.watermarkpolicy.agent.downstream;

import dev.watermarkpolicy.agent.merge.Announcement;
import dev.watermarkpolicy.agent.merge.Feedback;
import dev.watermarkpolicy.agent.merge.IdleMarker;
import dev.watermarkpolicy.agent.merge.LowestFlowing;
import dev.watermarkpolicy.agent.merge.Merge;
import dev.watermarkpolicy.agent.merge.MergeInput;
import dev.watermarkpolicy.agent.support.Faults;
import dev.watermarkpolicy.agent.support.Time;
import dev.watermarkpolicy.protocol.Watermarks;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs a {@link Merge} beside one of Flink's own merges. A silent input is skipped by giving Flink
 * watermarks on that input's behalf.
 */
final class MergePoint {
  /** Gives Flink's merge a watermark for one input. */
  interface WatermarkSink {
    void accept(int input, long watermark) throws Exception;
  }

  private final Merge merge;
  private final LongSupplier merged;
  private final List<MergeInput> inputs = new ArrayList<>();

  /** The last watermark given on each input's behalf, which is therefore not the input's own. */
  private final long[] given;

  /** Null unless an announcement has yet to be withdrawn. */
  private @Nullable Route announcedTo;

  /** In an operator, Flink's merged watermark before the update that is under way. */
  long mergedBefore = Long.MIN_VALUE;

  /** {@code merged} reads Flink's merged watermark. */
  MergePoint(Time time, int size, LongSupplier merged) {
    this.merged = merged;
    merge = new Merge(time);
    given = new long[size];
    Arrays.fill(given, Long.MIN_VALUE);
    for (int i = 0; i < size; i++) {
      inputs.add(merge.add());
    }
  }

  /** Called before Flink's merge takes the watermark. */
  void watermark(int index, long watermark) {
    if (watermark == given[index]) {
      return;
    }
    MergeInput input = inputs.get(index);
    if (!input.announces()) {
      merge.wake(input);
      if (announcedTo != null) {
        announce(announcedTo);
      }
    }
    merge.advance(input, watermark);
    merge.noteProgress();
  }

  void idleByJob(int index, boolean idle) {
    inputs.get(index).leaveOut(idle);
  }

  void receive(int index, Announcement announcement, Route next) {
    merge.receive(inputs.get(index), announcement);
    merge.noteProgress();
    announce(next);
  }

  void receive(int index, IdleMarker marker, WatermarkSink flink, Route next) {
    merge.receive(inputs.get(index), marker);
    merge.noteProgress();
    merge.skipSilentInputs();
    if (!merge.isActive()) {
      announce(next);
    }
    // The valve ignores a channel that is behind the merged watermark after the job's own idleness.
    long atLeast = merged.getAsLong();
    long highestSkip = next.feedback().lowestFlowing.highestSkip();
    for (int i = 0; i < given.length; i++) {
      give(i, i == index ? atLeast : Long.MIN_VALUE, highestSkip, flink);
    }
    announce(next);
    IdleMarker all = merge.takeCombinedMarker();
    if (all != null) {
      merge.runOn(all, next::firstTimer);
      next.sendMarker(all);
    }
  }

  private void give(int index, long atLeast, long highestSkip, WatermarkSink flink) {
    MergeInput input = inputs.get(index);
    long skippedTo = input.skippedTo();
    if (skippedTo == Long.MIN_VALUE || input.isLeftOut()) {
      return;
    }
    long watermark = Math.max(Math.min(skippedTo, highestSkip), atLeast);
    if (watermark > given[index] && !Watermarks.isFinished(watermark)) {
      given[index] = watermark;
      Faults.inJob(() -> flink.accept(index, watermark));
    }
  }

  private void announce(Route next) {
    Announcement announcement = merge.announcement(merge.unheld(), merged.getAsLong());
    if (announcement != null) {
      announcedTo = announcement.isWithdrawal() ? null : next;
      next.announce(announcement);
    }
  }

  /** What this merge and those behind it tell one input. */
  Feedback feedback(int index, Route next) {
    long watermark = merged.getAsLong();
    long reached = Watermarks.isFinished(watermark) ? Long.MIN_VALUE : watermark;
    long wanted = Math.max(merge.wanted(inputs.get(index)), reached);
    Feedback behind = next.feedback();
    LowestFlowing lowest = behind.lowestFlowing.including(Math.max(merge.lowestFlowing(), reached));
    return new Feedback(wanted, reached, lowest, false, false).and(behind).with(lowest);
  }
}
