package dev.watermarkpolicy.diagnosis.rules;

import static dev.watermarkpolicy.diagnosis.model.DownstreamVertex.MIN_DELAY;
import static dev.watermarkpolicy.diagnosis.model.Sample.NO_WATERMARK;
import static dev.watermarkpolicy.diagnosis.model.Sample.UNKNOWN;

import dev.watermarkpolicy.api.reason.Reason;
import dev.watermarkpolicy.diagnosis.advice.NextStep;
import dev.watermarkpolicy.diagnosis.advice.Remedies;
import dev.watermarkpolicy.diagnosis.model.Histogram;
import dev.watermarkpolicy.diagnosis.model.Partition;
import dev.watermarkpolicy.diagnosis.model.Sample;
import dev.watermarkpolicy.diagnosis.model.SamplePair;
import dev.watermarkpolicy.diagnosis.model.SourceVertex;
import dev.watermarkpolicy.diagnosis.model.Subtask;
import dev.watermarkpolicy.diagnosis.model.TimeFormat;
import dev.watermarkpolicy.diagnosis.model.Traffic;
import dev.watermarkpolicy.policy.ValidatedSpec;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The facts about one source that the rules share. All times are in milliseconds. */
public final class SourceFacts {

  /**
   * A reader that has found nothing for this long has no backlog, even if its gauges still show
   * one.
   */
  private static final long NO_BACKLOG_AFTER = 2000;

  /** Flink updates a task's idle time when the task gets input, and otherwise at this interval. */
  private static final long IDLE_TIME_UPDATE_INTERVAL = 5000;

  final SamplePair pair;
  final SourceVertex source;
  final ValidatedSpec validated;
  final long budget;

  /**
   * How far the source's timestamps are ahead of the clock, through a time zone or because they do
   * not follow it; usually 0.
   */
  final long zoneOffset;

  private final SourceVertex before;
  private final List<Blame> blames;
  private final List<Subtask> holding;

  SourceFacts(SamplePair pair, SourceVertex source, ValidatedSpec validated, List<Blame> blames) {
    this.pair = pair;
    this.source = source;
    this.validated = validated;
    this.budget = validated.latencyBudget().toMillis();
    this.before = pair.before().source(source.id()).orElse(source);
    this.blames = blames;
    this.holding = blames.stream().flatMap(blame -> blame.subtasks().stream()).distinct().toList();
    this.zoneOffset =
        TimestampRules.hasOwnClock(this)
            ? source.highestWatermark() + Math.max(bound(), 0) + silence() - pair.now().at()
            : TimeZones.offsetOf(this);
  }

  /**
   * Finds the subtasks that an overdue operator is waiting for, if there are any.
   *
   * @param downstream the path from that operator to this source
   * @param waiting the watermark of the vertex that reads this source
   * @param skippedBelow the highest watermark downstream of this source; a subtask that stands
   *     still below it is being skipped as idle
   * @param othersAhead whether the operator's other sources would let it advance
   */
  Optional<Blame> blame(
      List<String> downstream, long waiting, long skippedBelow, boolean othersAhead) {
    boolean allIdle = source.subtasks().stream().allMatch(Subtask::idle);
    List<Subtask> blamed =
        source.subtasks().stream()
            .filter(
                it -> hasMoved(it) || (it.watermark() >= skippedBelow && (allIdle || !it.idle())))
            .filter(it -> lag(it.watermark()) > budget && !isPaused(it, it.watermark()))
            // A subtask that is further ahead than this is not what the operator is waiting for.
            .filter(it -> it.watermark() == NO_WATERMARK || it.watermark() - budget <= waiting)
            .toList();
    return Optional.of(new Blame(source.id(), blamed, downstream, othersAhead))
        .filter(it -> !blamed.isEmpty());
  }

  /** Whether some operator waits for it while that operator's other sources are ahead. */
  boolean holdsBackOtherSources() {
    return blames.stream().anyMatch(Blame::othersAhead);
  }

  /** Whether some operator waits for it and has no other source that is ahead. */
  boolean hasNoSourceAhead() {
    return blames.stream().anyMatch(blame -> !blame.othersAhead());
  }

  /** How far the most advanced source that shares an operator with this one is ahead of it. */
  long leadOfOtherSources() {
    Sample now = pair.now();
    long own = source.highestWatermark();
    return now.downstream().stream()
        .filter(vertex -> vertex.use().isEventTime())
        .map(now::sourcesOf)
        .filter(all -> all.stream().anyMatch(it -> it.id().equals(source.id())))
        .flatMap(List::stream)
        .mapToLong(SourceVertex::highestWatermark)
        .filter(other -> Sample.isTime(other) && Sample.isTime(own))
        .map(other -> other - own)
        .max()
        .orElse(0);
  }

  boolean isNeverWaitedFor() {
    return source.timing() != null && source.timing().neverWait();
  }

  Remedies remedies() {
    return new Remedies(pair.now(), source);
  }

  Optional<Histogram> disorder() {
    return pair.now().disorder(source);
  }

  /** Absent unless late records are copied, and nothing is wrong with their topic. */
  Traffic.@Nullable Copies copiesWithoutFault() {
    return source.alerts().lateTopicFaults().isEmpty() ? source.copies() : null;
  }

  public SourceVertex source() {
    return source;
  }

  /** The subtasks that keep the job over its budget. */
  public List<Subtask> holding() {
    return holding;
  }

  /** How far a watermark is behind the source's clock; with none, the time since the start. */
  public long lag(long watermark) {
    Sample now = pair.now();
    return watermark == NO_WATERMARK ? now.at() - now.started() : now.at() + zoneOffset - watermark;
  }

  /**
   * The silent partitions that hold a subtask's watermark back, or the subtask itself if it reports
   * no partitions.
   */
  public List<Partition> silentIn(Subtask subtask) {
    if (subtask.spare() || !standsStill(subtask) || isBehind(subtask)) {
      return List.of();
    }
    boolean asWhole = subtask.partitions().isEmpty() || source.hidesPausesIn(subtask);
    long least = silence() + minSilence();
    return (asWhole ? subtask.partitionsOrSelf() : subtask.partitions())
        .stream()
            .filter(
                p -> !p.idle() && p.silence() >= least && !isPaused(subtask, p.watermarkOrNone()))
            .filter(
                p ->
                    p.watermark() == null
                        || (p.watermark() >= subtask.watermark() && lag(p.watermark()) > budget))
            .toList();
  }

  /** Whether watermark alignment keeps some partition from being read until another moves. */
  boolean hasPaused() {
    return source.alignmentLimit() != null
        && source.subtasks().stream()
            .anyMatch(
                it ->
                    it.partitionsOrSelf().stream()
                        .anyMatch(p -> isPaused(it, p.watermarkOrNone())));
  }

  /**
   * Whether alignment keeps this subtask, or its partition with this watermark, from being read.
   */
  public boolean isPaused(Subtask subtask, long watermark) {
    return source.isPausedAt(watermark) && standsStill(subtask);
  }

  /**
   * The time since the last record of any partition. It is 0 while a partition is paused, because
   * that one may have unread records.
   */
  long silence() {
    if (hasPaused()) {
      return 0;
    }
    return source.subtasks().stream()
        .filter(it -> !it.spare())
        .mapToLong(Subtask::silence)
        .min()
        .orElse(0);
  }

  /** A shorter gap between records does not count as silence. */
  long minSilence() {
    return Math.min(pair.elapsed(), budget) / 2;
  }

  /** The bound in force, where the agent knows it. */
  long bound() {
    return source.bound();
  }

  /** How old the freshest subtask's last record was when it was read, where Flink shows it. */
  long recordAge() {
    return source.subtasks().stream()
        .mapToLong(Subtask::recordAge)
        .filter(age -> age != UNKNOWN)
        .min()
        .orElse(UNKNOWN);
  }

  Stream<Partition> partitionsOrSubtasks() {
    return source.subtasks().stream().flatMap(subtask -> subtask.partitionsOrSelf().stream());
  }

  boolean hasMoved(Subtask subtask) {
    return earlier(subtask).reached() != subtask.reached();
  }

  /** Whether its watermark has not moved since the earlier sample, or has moved and stopped. */
  boolean standsStill(Subtask subtask) {
    return !hasMoved(subtask)
        || (hasKnownBound()
            && subtask.partitionsOrSelf().stream()
                .anyMatch(p -> p.watermarkOrNone() == subtask.reached() && hasJustStopped(p)));
  }

  /** Whether it fell silent between the two samples, and was within the budget until then. */
  private boolean hasJustStopped(Partition partition) {
    long silence = partition.silence();
    return !partition.idle()
        && silence >= minSilence()
        && silence < pair.elapsed()
        && lag(partition.watermarkOrNone()) - silence <= budget;
  }

  /** Whether the watermark is known to follow the records at a fixed distance. */
  boolean hasKnownBound() {
    return bound() != UNKNOWN || source.sqlWatermarkInterval() != null;
  }

  boolean hasRead(Subtask subtask) {
    return earlier(subtask).records() != subtask.records();
  }

  boolean hasRead() {
    return source.records() != before.records();
  }

  /**
   * The steady delay that chained operators add in the subtasks whose output watermark is about
   * {@code received}.
   */
  long chainDelayBefore(long received) {
    return source.subtasks().stream()
        .filter(it -> Sample.isTime(it.chainWatermark()))
        .filter(
            it ->
                received > it.chainWatermark() - MIN_DELAY
                    && received < it.chainWatermark() + MIN_DELAY)
        .filter(it -> earlier(it).chainDelay() >= MIN_DELAY)
        .mapToLong(Subtask::chainDelay)
        .max()
        .orElse(0);
  }

  /** Whether its highest watermark stands still while it reads, as after one stray record. */
  boolean readsWithoutAdvancing() {
    return hasRead() && watermarkAdvance() == 0;
  }

  /** How far the highest watermark has advanced since the previous sample. */
  long watermarkAdvance() {
    return before.highestWatermark() == NO_WATERMARK
        ? 0
        : source.highestWatermark() - before.highestWatermark();
  }

  /** Whether a subtask is working through a backlog. */
  boolean isBehind(Subtask subtask) {
    Subtask was = earlier(subtask);
    // Unchanged idle time can mean either a busy task or an update that is not yet due. A source's
    // sourceIdleTime distinguishes the two, but an assigner has no such gauge.
    boolean idleTimeIsCurrent =
        subtask.sourceIdleTime() != UNKNOWN
            || hasRead(subtask)
            || pair.elapsed() > IDLE_TIME_UPDATE_INTERVAL * 5 / 4;
    boolean busy =
        idleTimeIsCurrent
            && subtask.idleTime() != UNKNOWN
            && !pair.keepsUp(subtask.idleTime() - was.idleTime());
    long perSecond = (subtask.records() - was.records()) * 1000 / pair.elapsed();
    boolean unread = subtask.pending() > Math.max(100, perSecond);
    boolean current =
        subtask.recordAge() != UNKNOWN && Math.abs(subtask.recordAge() + zoneOffset) < budget / 2;
    return (busy || unread) && subtask.sourceIdleTime() < NO_BACKLOG_AFTER && !current;
  }

  boolean isBehind() {
    return source.subtasks().stream().anyMatch(this::isBehind);
  }

  Diagnosis problem(Reason reason, String message, String evidence, String nextStep) {
    return problem(reason, message, evidence, NextStep.of(nextStep));
  }

  Diagnosis problem(Reason reason, String message, String evidence, NextStep next) {
    return diagnosis(reason, true, message, evidence, next);
  }

  Diagnosis note(Reason reason, String message, String evidence, String nextStep) {
    return diagnosis(reason, false, message, evidence, NextStep.of(nextStep));
  }

  private Diagnosis diagnosis(
      Reason reason, boolean problem, String message, String evidence, NextStep next) {
    String label = pair.now().uniqueLabel(source);
    String name = "source " + label;
    return new Diagnosis(
        reason,
        problem,
        pair.now().name(),
        label,
        name + ": " + message,
        evidence,
        next,
        blames.isEmpty()
            ? List.of()
            : Stream.concat(blames.get(0).path().stream(), Stream.of(name)).toList());
  }

  /** Describes the lowest watermark among the holding subtasks. */
  String watermarkEvidence() {
    long lowest = holding.stream().mapToLong(Subtask::watermark).min().orElse(NO_WATERMARK);
    return lowest == NO_WATERMARK
        ? "no watermark " + TimeFormat.span(lag(lowest)) + " after the start"
        : "the watermark is " + TimeFormat.lag(lag(lowest)) + " the clock";
  }

  private Subtask earlier(Subtask subtask) {
    return before.subtask(subtask.index()).orElse(subtask);
  }
}
