package dev.watermarkpolicy.agent.watermark;

import dev.watermarkpolicy.agent.merge.Merge;
import dev.watermarkpolicy.agent.support.Time;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** The splits of one subtask, taken together. */
final class Splits {
  final Split main;
  final Traffic traffic = new Traffic();
  final Merge merge;
  private final Time time;
  private final FutureLimit futureLimit;
  private final LateCheck lateCheck;
  private long halvedAt;

  /** Keeps the event time of splits that have finished. */
  private final Split finished;

  /** The main output first, then the assigned splits. The metrics thread reads it too. */
  private final List<Split> all = new CopyOnWriteArrayList<>();

  private @Nullable LowestSplit lowest;

  Splits(Time time, FutureLimit futureLimit, LateCheck lateCheck) {
    this.lateCheck = lateCheck;
    halvedAt = time.monotonicMillis();
    this.time = time;
    this.futureLimit = futureLimit;
    merge = new Merge(time);
    finished = create(Split.MAIN);
    finished.input.leaveOut(true);
    main = add(Split.MAIN);
  }

  private Split create(String id) {
    return new Split(id, merge.add(), futureLimit, traffic, lateCheck);
  }

  Split add(String id) {
    Split split = create(id);
    all.add(split);
    lowest = null;
    return split;
  }

  void remove(String id) {
    for (Split split : List.copyOf(all)) {
      if (split != main && split.id.equals(id)) {
        finished.takeOver(split);
        merge.remove(split.input);
        all.remove(split);
      }
    }
    lowest = null;
    // A reader that is between two splits is not silent.
    main.silence.end();
  }

  /**
   * The main output's records will go to these splits from now on. Each has been silent for at
   * least as long as the main output.
   */
  void divideMain(Collection<Split> parts) {
    parts.forEach(part -> part.silence.millis = main.silentMillis());
    finished.takeOver(main);
    main.reached.clear();
    lowest = null;
  }

  /** All records will go to the main output again. */
  void reuniteMain() {
    all.stream().skip(1).forEach(split -> remove(split.id));
    main.takeOver(finished);
  }

  List<Split> all() {
    return all;
  }

  /** Leaves out the main output if the reader sends everything through its splits. */
  List<Split> inUse() {
    List<Split> now = List.copyOf(all);
    return now.size() == 1 || main.reached.hasSeenRecord() ? now : now.subList(1, now.size());
  }

  boolean isSpare() {
    return all.size() == 1 && !main.reached.hasSeenRecord();
  }

  /** Updates each split's counts, silence and watermark before a decision. */
  void endInterval(AppliedSettings applied, Backlog backlog) {
    long silentMs = backlog.takeSilentMillis();
    long now = time.monotonicMillis();
    if (now - halvedAt >= RecentDisorder.HALF_LIFE_MS) {
      halvedAt = now;
      all.forEach(split -> split.traffic.recentDisorder.halve());
    }
    long lowestFlowing = Long.MAX_VALUE;
    for (Split split : all) {
      boolean waitedFor = backlog.waitedFor(split.id);
      if (split.endInterval(applied, time, backlog) || backlog.isPaused(split.id)) {
        split.silence.end();
        merge.wake(split.input);
        split.skippedTo = Long.MIN_VALUE;
      } else {
        split.silentFor(silentMs, waitedFor, applied, now);
      }
      if (waitedFor) {
        split.deliveries.noteWait(split.silence, now + applied.intervalMs());
      }
      merge.advance(split.input, split.reached.trustedUnder(applied));
      if (split.flows() && split.reached.newest != Long.MIN_VALUE) {
        lowestFlowing = Math.min(lowestFlowing, split.reached.newest);
      }
    }
    if (lowestFlowing != Long.MAX_VALUE) {
      traffic.lowestFlowing = Math.max(traffic.lowestFlowing, lowestFlowing);
    }
    main.input.leaveOut(all.size() > 1 && !main.reached.hasSeenRecord());
    merge.advance(finished.input, finished.reached.trustedUnder(applied));
    merge.noteProgress();
    traffic.recent.follow(now, traffic.records, traffic.late);
  }

  /**
   * Skips each idle split as far as the merge allows, and an outage hold if it has one.
   *
   * @param highestSkip the limit that the inputs of other subtasks and sources set
   * @return the watermark that the splits would have without that limit
   */
  long skipIdle(AppliedSettings applied, long highestSkip) {
    merge.skipSilentInputs();
    OutageHold hold = applied.idleHold;
    long unheld = Long.MAX_VALUE;
    for (Split split : merged()) {
      long skip = split.input.skippedTo();
      if (hold != null && split.isHeld(applied)) {
        skip = hold.limit(skip, time.epochMillis());
      }
      split.skippedTo = Math.min(skip, highestSkip);
      unheld = Math.min(unheld, Math.max(split.watermark(applied), skip));
    }
    return unheld;
  }

  /** The assigned splits, or the main output if there are none. */
  private List<Split> merged() {
    List<Split> now = List.copyOf(all);
    return now.size() == 1 ? now : now.subList(1, now.size());
  }

  /** The lowest watermark, with each silent split raised as far as it is skipped. */
  long watermark(AppliedSettings applied) {
    lowest = new LowestSplit(merged(), applied);
    return lowest.watermark();
  }

  /** As {@link #watermark}, or MIN_VALUE if a record of this split can't have raised it. */
  long watermarkAfterRecord(Split split, AppliedSettings applied) {
    if (lowest == null) {
      return watermark(applied);
    }
    return lowest.mayBe(split) ? lowest.watermark() : Long.MIN_VALUE;
  }

  /** Forgets all watermarks and skips, because the settings that they were made under are gone. */
  void restart() {
    merge.restart();
    all.forEach(split -> split.skippedTo = Long.MIN_VALUE);
  }

  boolean areAllIdle() {
    return inUse().stream().allMatch(Split::isIdle);
  }

  /** While only some splits are idle, the lowest watermark of the others; otherwise MIN_VALUE. */
  long lowestBesideIdle(AppliedSettings applied) {
    List<Split> now = inUse();
    if (now.stream().noneMatch(Split::isIdle)) {
      return Long.MIN_VALUE;
    }
    return now.stream()
        .filter(split -> !split.isIdle())
        .mapToLong(split -> split.watermark(applied))
        .min()
        .orElse(Long.MIN_VALUE);
  }

  void apply(AppliedSettings before, AppliedSettings next) {
    all.forEach(split -> split.apply(before, next));
    lowest = null;
  }
}
