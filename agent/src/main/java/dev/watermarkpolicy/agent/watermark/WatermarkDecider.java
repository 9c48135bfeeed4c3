package dev.watermarkpolicy.agent.watermark;

import static java.lang.Long.MIN_VALUE;

import dev.watermarkpolicy.agent.merge.Announcement;
import dev.watermarkpolicy.agent.merge.Feedback;
import dev.watermarkpolicy.agent.merge.IdleMarker;
import dev.watermarkpolicy.agent.support.EventTimes;
import dev.watermarkpolicy.agent.support.Time;
import dev.watermarkpolicy.agent.tuning.BoundTuner;
import dev.watermarkpolicy.agent.tuning.Tuning;
import dev.watermarkpolicy.protocol.JsonWriter;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/**
 * Moves one subtask's watermark past its silent splits, and sends idle markers to the merges
 * downstream while all of its splits are silent.
 *
 * <p>In a source, Flink still takes the minimum over all splits, and the higher of the two
 * watermarks counts.
 */
public final class WatermarkDecider {
  private final Time time;
  private final Backlog backlog;
  private final SubtaskOutput subtaskOutput;
  private final FutureLimit futureLimit;
  private final Splits splits;
  private final IdleDetector idleDetector;
  private final LateCheck lateCheck;
  private final SkipLimit skipLimit;

  private final SubtaskTuning tuning;
  private AppliedSettings applied;
  private Feedback feedback = Feedback.NONE;
  private boolean idle;
  private boolean stampsArrival;
  private long emitted = MIN_VALUE;

  /** Where Flink's own minimum over the splits stood when the bound was last raised. */
  private long beforeRaise = MIN_VALUE;

  private long lastStamp = MIN_VALUE + 1;

  public WatermarkDecider(
      AppliedSettings settings,
      Time time,
      SteadyOffset offset,
      BoundTuner tuner,
      Backlog backlog,
      SubtaskOutput subtaskOutput,
      LateCheck lateCheck) {
    this.lateCheck = lateCheck;
    this.time = time;
    this.backlog = backlog;
    this.subtaskOutput = subtaskOutput;
    futureLimit = new FutureLimit(time, offset);
    splits = new Splits(time, futureLimit, lateCheck);
    tuning = new SubtaskTuning(time, tuner, splits);
    applied = tuning.tune(settings);
    futureLimit.apply(applied);
    lateCheck.apply(applied, futureLimit.offsetMs);
    idleDetector = new IdleDetector(time, backlog, splits);
    skipLimit = new SkipLimit(time);
    stampsArrival = applied.processingTime;
  }

  public AppliedSettings applied() {
    return applied;
  }

  public void apply(AppliedSettings settings) {
    AppliedSettings next = tuning.tune(settings);
    boolean decidesAnew = !next.decidesLike(applied);
    if (next.settings != applied.settings
        && (decidesAnew || next.holdBackMs != applied.holdBackMs)) {
      // A watermark can't go back, so a larger bound takes its full effect only after the
      // difference.
      long raisedBy = Math.max(0, applied.toWatermark - next.toWatermark);
      Traffic traffic = splits.traffic;
      traffic.recent.startAt(time.monotonicMillis() + raisedBy, traffic.records, traffic.late);
    }
    change(next);
    if (decidesAnew) {
      splits.restart();
    }
  }

  private void change(AppliedSettings next) {
    AppliedSettings before = applied;
    if (next.processingTime && !before.processingTime) {
      // Event time may be ahead of the clock, and a stamp behind the watermark would be late.
      splits.endInterval(before, backlog);
      lastStamp = Math.max(lastStamp, Math.max(emitted, splits.merge.highest()) + 1);
    }
    lateCheck.follow(splits.inUse(), emitted, feedback, futureLimit.offsetMs);
    if (next.toWatermark < before.toWatermark) {
      long lowest = splits.inUse().stream().mapToLong(this::lastWatermark).min().orElse(MIN_VALUE);
      beforeRaise = Math.max(beforeRaise, lowest);
    }
    applied = next;
    futureLimit.apply(next);
    lateCheck.apply(next, futureLimit.offsetMs);
    stampsArrival = next.processingTime;
    splits.apply(before, next);
    if (next.replacesIdleness() && !before.replacesIdleness()) {
      subtaskOutput.markActive();
    }
  }

  public Split main() {
    return splits.main;
  }

  public Split add(String id) {
    boolean subtaskIsLeftOut = lateCheck.areLeftOut(splits.inUse());
    Split split = splits.add(id);
    if (subtaskIsLeftOut) {
      markedIdleByJob(split);
    }
    return split;
  }

  public void remove(String id) {
    splits.remove(id);
  }

  /** For an assigner that begins to tell its partitions apart. */
  public void divideMain(Collection<Split> parts) {
    splits.divideMain(parts);
  }

  /** For an assigner that stops telling its partitions apart. */
  public void reuniteMain() {
    splits.reuniteMain();
  }

  /** The split's own watermark, or MIN_VALUE while the subtask waits for partition discovery. */
  public long watermark(Split split) {
    if (idleDetector.awaitsDiscovery()) {
      return MIN_VALUE;
    }
    return applied.processingTime ? arrivalWatermark() : split.watermark(applied);
  }

  private long arrivalWatermark() {
    return (subtaskOutput.isBackpressured() ? lastStamp : stamp()) - 1;
  }

  /** Whether records get {@link #stamp} for a timestamp. This runs for every record. */
  public boolean stampsArrival() {
    return stampsArrival;
  }

  /** The time of arrival, which never goes back even if the clock does. */
  public long stamp() {
    lastStamp = Math.max(lastStamp, time.epochMillis());
    return lastStamp;
  }

  /** Under processing time, brings the watermark up to the clock between two intervals. */
  public void emitArrivalTime() {
    if (applied.processingTime) {
      emit(arrivalWatermark());
      subtaskOutput.flush();
    }
  }

  /**
   * Emits the watermark after a record, while the agent {@linkplain AppliedSettings#mergesSplits
   * merges splits}.
   */
  public void afterRecord(Split split) {
    emit(splits.watermarkAfterRecord(split, applied));
  }

  /** Advances the future limit, and accepts a steady offset once there is evidence for it. */
  public void followClock() {
    if (futureLimit.advance()) {
      splits.all().forEach(Split::admitRecordsAhead);
    }
  }

  /** Called at each watermark interval. */
  public void tick() {
    splits.endInterval(applied, backlog);
    AppliedSettings tuned = tuning.tune(applied);
    if (tuned.boundMs != applied.boundMs) {
      change(tuned);
    }
    idleDetector.watch(applied);
    boolean maySend = !subtaskOutput.isBackpressured();
    decide(maySend);
    if (maySend && (applied.skipsSilence() || lateCheck.needsFeedback())) {
      subtaskOutput.tick(lateCheck.needsFeedback());
    }
  }

  /** Called when the backlog has answered, so that the watermark need not wait for a tick. */
  public void onAnswer() {
    splits.endInterval(applied, backlog);
    decide(!subtaskOutput.isBackpressured());
  }

  private void decide(boolean maySend) {
    idleDetector.markIdleSplits(applied);
    feedback = subtaskOutput.feedback();
    if (maySend) {
      send();
    }
    lateCheck.follow(splits.inUse(), emitted, feedback, futureLimit.offsetMs);
    idle = splits.areAllIdle();
    subtaskOutput.align(idle, splits.lowestBesideIdle(applied));
    long reached = Math.max(Math.max(emitted, beforeRaise), skipLimit.skippedTo(feedback));
    for (Split split : splits.all()) {
      long watermark = Math.max(lastWatermark(split), reached);
      split.traffic.lateUpTo = EventTimes.plus(watermark, -applied.toEventTime);
    }
  }

  /** Skips the idle splits, and sends the watermark, an announcement and a marker as needed. */
  private void send() {
    long unheld = splits.skipIdle(applied, feedback.lowestFlowing.highestSkip());
    long before = emitted;
    Quiet quiet =
        Quiet.of(applied, splits, backlog, time.monotonicMillis(), futureLimit.sourceNow());
    boolean merges = applied.mergesSplits() && !idleDetector.awaitsDiscovery();
    if (merges && quiet == null) {
      emitMerged(unheld);
    } else {
      // Event time that runs on is not held back, and counts as a flow downstream.
      subtaskOutput.announce(splits.merge.withdrawal());
      emit(merges ? unheld : MIN_VALUE);
    }
    if (quiet != null) {
      emit(quiet.watermarkFrom(splits.merge.highest(), time.epochMillis()));
    }
    splits.traffic.unheld = merges && unheld > emitted ? unheld : MIN_VALUE;
    feedback = subtaskOutput.feedback();
    IdleMarker all = idleDetector.awaitsDiscovery() ? null : splits.merge.takeCombinedMarker();
    if (all != null) {
      sendMarker(all, quiet);
    }
    if (emitted > before && (quiet != null || splits.inUse().stream().anyMatch(Split::isIdle))) {
      // Asking the broker took time, so the watermark must not also wait in a network buffer.
      subtaskOutput.flush();
    }
  }

  private void emitMerged(long unheld) {
    if (!splits.merge.isActive()) {
      announce(unheld);
    }
    emit(splits.watermark(applied));
    announce(unheld);
  }

  private void announce(long unheld) {
    Announcement announcement = splits.merge.announcement(unheld, emitted);
    if (announcement != null) {
      subtaskOutput.announce(announcement);
    }
  }

  private void sendMarker(IdleMarker marker, @Nullable Quiet quiet) {
    if (quiet != null && splits.merge.highest() == MIN_VALUE) {
      // Flink would ignore a subtask that the job's own timeout has marked idle.
      subtaskOutput.markActive();
    }
    boolean held = splits.inUse().stream().anyMatch(split -> split.isHeld(applied));
    IdleMarker limited =
        skipLimit.state(
            marker,
            feedback,
            futureLimit.sourceNow(),
            applied.job.intervalMs,
            held ? applied.idleHold : null);
    lateCheck.reach(skipLimit.highestStated());
    subtaskOutput.sendMarker(
        quiet == null ? limited : limited.runningOn(quiet.runOnMs, quiet.runOnTo));
  }

  private void emit(long watermark) {
    if (watermark > emitted && !idleDetector.awaitsDiscovery()) {
      emitted = watermark;
      lateCheck.reach(watermark);
      subtaskOutput.emit(watermark);
    }
  }

  /** The job's own idle timeout has passed for this split. */
  public void markedIdleByJob(Split split) {
    lateCheck.markedIdleByJob(split, futureLimit.offsetMs);
  }

  /** Whether this subtask's markers end at an operator or output that the agent does not know. */
  public boolean markersAreBlocked() {
    return feedback.blocked;
  }

  /** Whether records have come, and none of them had a timestamp. */
  public boolean lacksTimestamps() {
    return splits.traffic.sawRecordWithoutTime && splits.traffic.records == 0;
  }

  /** For any thread. */
  public SubtaskReport report() {
    Tuning tuned = tuning.latest();
    return new SubtaskReport(
        // A subtask that has had no record can't see its replay end, and delays no window.
        tuned != null && splits.isSpare() ? applied.withTunedBound(tuned.boundMs) : applied,
        tuned,
        backlog.guard(),
        idleDetector.lagUnknown(),
        idleDetector.stopped(),
        backlog.deletedTopics(),
        futureLimit.skewNeeded());
  }

  /** For any thread. */
  public long lastWatermark(Split split) {
    AppliedSettings current = applied;
    return current.processingTime ? lastStamp - 1 : split.watermark(current);
  }

  /** For any thread. */
  public JsonWriter trafficJson() {
    return splits.traffic.json(time.epochMillis(), idle, splits.inUse(), this::lastWatermark);
  }

  public long futureRecords() {
    return futureLimit.recordsWithheld;
  }

  public long steadyOffsetMillis() {
    return futureLimit.offsetMs;
  }

  public boolean isIdle() {
    return idle;
  }
}
