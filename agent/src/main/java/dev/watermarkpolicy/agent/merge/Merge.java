package dev.watermarkpolicy.agent.merge;

import static dev.watermarkpolicy.protocol.Watermarks.isFinished;
import static java.lang.Long.MAX_VALUE;
import static java.lang.Long.MIN_VALUE;

import dev.watermarkpolicy.agent.merge.IdleMarker.Reason;
import dev.watermarkpolicy.agent.support.EventTimes;
import dev.watermarkpolicy.agent.support.Time;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides how far each silent input of a merge is skipped. The inputs are a subtask's splits, a
 * task's channels or an operator's inputs. No input is ever left out of the minimum, so event time
 * stops when idle markers stop.
 *
 * <p>A silent input is skipped up to the lowest of: the lowest input that is still waited for; the
 * highest input at the time of the marker; its own usual delay; and the marker's limit. The caller
 * then holds the result back to the {@link LowestFlowing} input downstream.
 */
public final class Merge {
  /** A usual delay applies for this much silence, or for twice the delay if that is longer. */
  static final long USUAL_DELAY_KEPT_MS = 600_000;

  /**
   * For this long after it arrives, a marker also follows changes in the other inputs. Inputs that
   * time out at nearly the same moment then need not wait for each other's next marker.
   */
  private static final long MARKER_FRESH_MS = 250;

  private final Time time;
  private final List<MergeInput> inputs = new ArrayList<>();
  private History history = new History();
  private long highest = MIN_VALUE;
  private long lastActiveAt = MIN_VALUE;
  private long runsOnFrom = MAX_VALUE;
  private long combinedAsOf = MIN_VALUE;
  private long deliveredAsOf = MIN_VALUE;

  public Merge(Time time) {
    this.time = time;
  }

  public MergeInput add() {
    MergeInput input = new MergeInput();
    inputs.add(input);
    return input;
  }

  public void remove(MergeInput input) {
    inputs.remove(input);
  }

  /** Forgets all watermarks, because the settings that they were made under have changed. */
  public void restart() {
    history = new History();
    highest = MIN_VALUE;
    for (MergeInput input : inputs) {
      input.restart();
    }
  }

  /** The highest watermark that any input has had, apart from the final watermark. */
  public long highest() {
    return highest;
  }

  /** Notes that an input has had records, or is paused and may have some. */
  public void wake(MergeInput input) {
    lastActiveAt = time.monotonicMillis();
    input.wasActiveAt(lastActiveAt);
    input.dropMarker();
  }

  /** Takes an input's own watermark. Call {@link #noteProgress} after a batch of these. */
  public void advance(MergeInput input, long watermark) {
    input.received = Math.max(input.received, watermark);
    raise(input, watermark);
  }

  /** The announced watermark can fall, which it does when one of the sender's inputs wakes. */
  public void receive(MergeInput input, Announcement announcement) {
    input.announces = !announcement.isWithdrawal();
    if (announcement.inactiveMs != MAX_VALUE) {
      long activeAt = time.monotonicMillis() - announcement.inactiveMs;
      input.wasActiveAt(activeAt);
      lastActiveAt = Math.max(lastActiveAt, activeAt);
    }
    raise(input, announcement.unheld);
    input.watermark = Math.max(input.received, announcement.unheld);
  }

  private void raise(MergeInput input, long watermark) {
    if (watermark > input.watermark) {
      input.watermark = watermark;
      input.dropMarker();
      if (!isFinished(watermark)) {
        highest = Math.max(highest, watermark);
      }
    }
  }

  /** Records how far the inputs have come by now. */
  public void noteProgress() {
    if (highest != MIN_VALUE) {
      history.add(time.monotonicMillis(), believedProgress());
    }
  }

  /** While some input keeps to the clock, an input that runs ahead counts only up to the clock. */
  private long believedProgress() {
    long clock = time.epochMillis();
    if (highest > clock) {
      for (MergeInput input : inputs) {
        boolean awake = input.counts() && input.marker == null;
        if (awake && input.watermark != MIN_VALUE && input.watermark <= clock) {
          return clock - 1;
        }
      }
    }
    return highest;
  }

  /** Takes an input's marker. Call {@link #skipSilentInputs} after a batch of these. */
  public void receive(MergeInput input, IdleMarker marker) {
    if (marker.reason == Reason.FOR_ASSIGNER) {
      input.deliveredAsOf = marker.asOf;
      return;
    }
    if (input.marker == null || marker.asOf > input.marker.asOf) {
      input.markerReceivedAt = time.monotonicMillis();
    }
    long reached = history.settledAt(marker.asOf, marker.leapWaitMs);
    IdleMarker kept = hasOutlastedUsualDelay(marker, reached) ? marker.withoutUsualDelay() : marker;
    input.marker = kept;
    input.skippableTo = Math.min(reached, kept.expected);
    input.skippable =
        input.watermark == MIN_VALUE
            || marker.reason == Reason.NEVER_WAITED_FOR
            || marker.runOnTo != MIN_VALUE
            || othersFlowedAfter(marker);
  }

  private boolean hasOutlastedUsualDelay(IdleMarker silent, long reached) {
    if (silent.silentMs < USUAL_DELAY_KEPT_MS || reached <= silent.expected) {
      return false;
    }
    long reachedThen = history.at(silent.asOf - silent.silentMs);
    long usualDelay =
        reachedThen == MIN_VALUE
            ? reached - silent.expected
            : reachedThen - (silent.expected - silent.silentMs);
    return silent.silentMs / 2 >= usualDelay;
  }

  /**
   * False if all inputs fell silent together. An input that has only just resumed does not count,
   * because after a common pause the inputs also resume together.
   */
  private boolean othersFlowedAfter(IdleMarker silent) {
    long after = silent.silentSince() + silent.togetherMs;
    long resumedBy = silent.drainedAt() - Math.min(silent.leapWaitMs, silent.togetherMs / 2);
    return lastActiveAt > after
        && inputs.stream().anyMatch(other -> other.lastActive(resumedBy) > after);
  }

  /** Raises {@link MergeInput#skippedTo} for each input with a fresh marker. */
  public void skipSilentInputs() {
    long lowestAwaited = lowestAwaited();
    long now = time.monotonicMillis();
    for (MergeInput input : inputs) {
      IdleMarker marker = input.marker;
      if (marker != null && isBeingSkipped(input, now)) {
        long skip = Math.min(Math.min(input.skippableTo, lowestAwaited), marker.limit);
        input.skippedTo = Math.max(input.skippedTo, skip);
      }
    }
  }

  private static boolean isBeingSkipped(MergeInput input, long now) {
    return input.skippable && input.markerReceivedAt >= now - MARKER_FRESH_MS;
  }

  /** The merged watermark if nothing were held back, here or upstream. */
  public long unheld() {
    long lowest = MAX_VALUE;
    for (MergeInput input : inputs) {
      if (input.counts()) {
        lowest = Math.min(lowest, input.passed());
      }
    }
    return lowest == MAX_VALUE ? MIN_VALUE : lowest;
  }

  /** Whether an input has just been active. If not, announce a skip before making it. */
  public boolean isActive() {
    return Announcement.isActive(inactiveMs());
  }

  private long inactiveMs() {
    return lastActiveAt == MIN_VALUE ? MAX_VALUE : time.monotonicMillis() - lastActiveAt;
  }

  /** What to tell the next merges, given the watermark that they have been sent. */
  public @Nullable Announcement announcement(long unheld, long emitted) {
    if (unheld > emitted) {
      return new Announcement(unheld, inactiveMs());
    }
    return isActive() ? withdrawal() : null;
  }

  public Announcement withdrawal() {
    return new Announcement(MIN_VALUE, inactiveMs());
  }

  /**
   * The lowest input that is not being skipped. One that stands still counts as keeping pace with
   * the clock, so that nothing upstream is held while a live input waits for its idle timeout.
   */
  public long lowestFlowing() {
    long now = time.monotonicMillis();
    long lowest = MAX_VALUE;
    for (MergeInput input : inputs) {
      if (input.counts() && !isBeingSkipped(input, now)) {
        lowest = Math.min(lowest, input.passedBy(now));
      }
    }
    return lowest == MAX_VALUE ? highest : lowest;
  }

  private long lowestAwaited() {
    long lowest = MAX_VALUE;
    for (MergeInput input : inputs) {
      if (input.counts() && !input.skippable) {
        lowest = Math.min(lowest, input.watermark);
      }
    }
    return lowest;
  }

  /**
   * How far this merge would skip the input on an unlimited marker that is true as of now. For an
   * input that is not silent yet, it is the lowest input that flows.
   */
  public long wanted(MergeInput input) {
    long now = time.monotonicMillis();
    long lowestActive = MAX_VALUE;
    for (MergeInput other : inputs) {
      if (other.counts() && other.flows(now)) {
        lowestActive = Math.min(lowestActive, other.watermark);
      }
    }
    long wanted = lowestActive == MAX_VALUE ? MIN_VALUE : lowestActive;
    IdleMarker marker = input.marker;
    if (marker == null || !input.skippable) {
      return wanted;
    }
    long skip = Math.min(input.skippableTo, lowestAwaited());
    return Math.max(wanted, EventTimes.plus(skip, now - marker.asOf));
  }

  /** The marker that is true of all inputs together, if it is newer than the last one returned. */
  public @Nullable IdleMarker takeCombinedMarker() {
    long delivered = MAX_VALUE;
    long silentAsOf = MAX_VALUE;
    for (MergeInput input : inputs) {
      if (input.counts()) {
        delivered = Math.min(delivered, input.deliveredAsOf);
        silentAsOf = Math.min(silentAsOf, input.marker == null ? MIN_VALUE : input.marker.asOf);
      }
    }
    if (silentAsOf > combinedAsOf && silentAsOf != MAX_VALUE) {
      combinedAsOf = silentAsOf;
      return combinedMarker();
    }
    if (delivered > deliveredAsOf && delivered != MAX_VALUE) {
      deliveredAsOf = delivered;
      return IdleMarker.ofNoBacklog(Reason.FOR_ASSIGNER, delivered, 0);
    }
    return null;
  }

  private @Nullable IdleMarker combinedMarker() {
    IdleMarker all = null;
    for (MergeInput input : inputs) {
      if (input.counts() && input.marker != null) {
        all = all == null ? input.marker : all.and(input.marker);
      }
    }
    return all;
  }

  /**
   * Lets event time run on in a restored job whose sources are quiet. Sources keep no event time in
   * their state, so it runs on from the first timer in the next operator's state.
   */
  public void runOn(IdleMarker all, LongSupplier firstTimer) {
    if (all.runOnTo == MIN_VALUE || (highest != MIN_VALUE && isFinished(runsOnFrom))) {
      return;
    }
    if (isFinished(runsOnFrom)) {
      runsOnFrom = firstTimer.getAsLong();
    }
    if (!isFinished(runsOnFrom)) {
      highest = Math.max(highest, Math.min(runsOnFrom + all.runOnMs, all.runOnTo));
      lastActiveAt = time.monotonicMillis();
      noteProgress();
    }
  }
}
