package dev.watermarkpolicy.agent.decide;

import static java.lang.Long.MIN_VALUE;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Moves one subtask's watermark past its silent splits, and says when the subtask is idle.
 *
 * <p>Flink still takes the minimum over all splits, and the higher of the two watermarks counts. A
 * silent split is never simply left out: each time its backlog is confirmed empty, the watermark
 * may pass it as far as the other splits had come when that was asked. So a record that lands in an
 * idle partition holds the watermark from then on, however long it waits to be read.
 */
public final class Governor {
  /** A subtask stays idle only on confirmations this recent, give or take two intervals. */
  private static final long FRESH_MS = 2000;

  private static final long LAG_UNKNOWN_AFTER_MS = 5000;
  private static final long IDLE_ASK_GAP_MS = 500;
  private static final int MOST_LAG_UNKNOWN_NAMED = 10;

  private final Time time;
  private final Backlog backlog;
  private final Outlet outlet;
  private final Horizon horizon;
  private final Splits splits;

  private Rules rules;
  private Question question = new Question(List.of(), 0, MIN_VALUE, MIN_VALUE);
  private boolean awaitingAnswer;
  private boolean idle;
  private boolean watchesRecords;
  private boolean stampsArrival;
  private long emitted = MIN_VALUE;
  private long lastStamp = MIN_VALUE + 1;
  private volatile List<String> lagUnknown = List.of();

  public Governor(Rules rules, Time time, SteadyOffset offset, Backlog backlog, Outlet outlet) {
    this.time = time;
    this.backlog = backlog;
    this.outlet = outlet;
    this.rules = rules;
    horizon = new Horizon(time, offset);
    horizon.apply(rules);
    splits = new Splits(horizon);
    watchesRecords = rules.perEvent;
    stampsArrival = rules.processingTime;
  }

  public Rules rules() {
    return rules;
  }

  public void apply(Rules next) {
    if (next.processingTime && !rules.processingTime) {
      // Event time may be ahead of the clock, and a stamp behind the watermark would be late.
      lastStamp = Math.max(lastStamp, Math.max(emitted, splits.frontier(rules)) + 1);
    }
    boolean takesIdlenessOver = next.replacesIdleness() && !rules.replacesIdleness();
    boolean same = next.decidesLike(rules);
    rules = next;
    horizon.apply(next);
    stampsArrival = next.processingTime;
    splits.all().forEach(Split::forgetHorizon);
    if (!same) {
      question = question.voided();
      splits.all().forEach(split -> split.silence.forget());
    }
    if (takesIdlenessOver) {
      outlet.markActive();
    }
    setIdle(same && idle);
  }

  public Split main() {
    return splits.main;
  }

  public Split add(String id) {
    setIdle(false);
    return splits.add(id);
  }

  public void remove(String id) {
    splits.remove(id);
  }

  /** The split's own watermark, whatever the others do. */
  public long watermark(Split split) {
    return rules.processingTime ? stamp() - 1 : split.watermark(rules);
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
    if (rules.processingTime) {
      emit(stamp() - 1);
      outlet.flush();
    }
  }

  /** Whether {@link #afterRecord} is needed now. This runs for every record. */
  public boolean watchesRecords() {
    return watchesRecords;
  }

  /** Wakes the subtask, and lets a watermark made for this record pass the idle splits. */
  public void afterRecord(Split split) {
    if (split.wasHeard()) {
      if (split.silentMillis() > 0) {
        split.endSilence();
      }
      setIdle(false);
      if (rules.idleTimeoutMs != Rules.NONE && splits.anyIdle()) {
        emit(splits.watermarkPastIdle(rules));
        askIfAnswered();
      }
    }
  }

  /** Moves the limit on future records, and takes up a steady offset. */
  public void followClock() {
    if (horizon.advance()) {
      splits.all().forEach(Split::admitLatestAhead);
    }
  }

  /** Called at each watermark interval. */
  public void tick() {
    decide();
    askIfAnswered();
    if (awaitingAnswer && backlog.hasAnswered()) {
      decide();
    }
  }

  /** Called when the backlog has answered, so that the watermark need not wait for a tick. */
  public void onAnswer() {
    decide();
    if (rules.perEvent && splits.frontier(rules) > question.frontier) {
      askIfAnswered();
    }
  }

  private void decide() {
    splits.countSilence(backlog);
    boolean allAskedDrained = readAnswer();
    long now = time.monotonicMillis();
    long slack = 2 * rules.job.intervalMs;
    long timeout = idleTimeout();
    boolean allIdle = true;
    List<String> unknown = new ArrayList<>();
    for (Split split : splits.inUse()) {
      Silence silence = split.silence;
      silence.idle = silence.hasLasted(timeout) && silence.wasDrainedSince(now - FRESH_MS - slack);
      allIdle &= silence.idle;
      if (silence.isUnknownSince(now - LAG_UNKNOWN_AFTER_MS - slack)) {
        unknown.addAll(backlog.partitionsOf(split.id));
      }
    }
    lagUnknown = List.copyOf(unknown.subList(0, Math.min(unknown.size(), MOST_LAG_UNKNOWN_NAMED)));
    long before = emitted;
    if (rules.idleTimeoutMs != Rules.NONE) {
      emit(splits.watermarkPastIdle(rules));
    }
    boolean quiet = allAskedDrained && rules.quietAfterMs != Rules.NONE && isQuiet();
    if (quiet) {
      emit(question.quietWatermark);
    }
    if (emitted > before && (quiet || splits.anyIdle())) {
      // Asking took time, which the watermark makes up for by not waiting in a network buffer.
      outlet.flush();
    }
    setIdle(allIdle);
    for (Split split : splits.all()) {
      split.lateUpTo = Split.plus(Math.max(lastWatermark(split), emitted), -rules.toEventTime);
    }
  }

  /** Reads the answer anew each time, since the reader may have caught up with it meanwhile. */
  private boolean readAnswer() {
    if (awaitingAnswer && !backlog.hasAnswered()) {
      return false;
    }
    awaitingAnswer = false;
    boolean allDrained = true;
    for (Split split : question.splits) {
      Backlog.State state = backlog.of(split.id);
      split.silence.answered(state, question);
      allDrained &= state == Backlog.State.DRAINED;
    }
    return allDrained;
  }

  private void askIfAnswered() {
    long now = time.monotonicMillis();
    boolean hasNothingToGain = idle && rules.quietAfterMs == Rules.NONE;
    if (awaitingAnswer || (hasNothingToGain && now - question.askedAt < IDLE_ASK_GAP_MS)) {
      return;
    }
    long timeout = idleTimeout();
    List<Split> silent = new ArrayList<>();
    for (Split split : splits.inUse()) {
      if (isNear(split.silence, timeout) || isNear(split.silence, rules.quietAfterMs)) {
        split.silence.askedAt(now, timeout);
        silent.add(split);
      }
    }
    long frontier = splits.frontier(rules);
    question = new Question(silent, now, frontier, quietWatermark(frontier));
    if (!silent.isEmpty()) {
      awaitingAnswer = true;
      backlog.ask(silent.stream().map(split -> split.id).collect(Collectors.toList()));
    }
  }

  /** Asking starts early, so that connecting to the broker adds nothing to the timeout. */
  private boolean isNear(Silence silence, long timeoutMs) {
    return timeoutMs != Rules.NONE
        && silence.hasLasted(Math.max(0, timeoutMs / 2 - rules.job.intervalMs));
  }

  /** A subtask that could never have a watermark must not stall the remedy that was asked for. */
  private long idleTimeout() {
    if (rules.idleTimeoutMs != Rules.NONE || rules.job.idleTimeoutMs != Rules.NONE) {
      return rules.idleTimeoutMs;
    }
    if (rules.spareTimeoutMs != Rules.NONE && splits.isSpare()) {
      return rules.spareTimeoutMs;
    }
    if (rules.quietAfterMs != Rules.NONE && splits.frontier(rules) == MIN_VALUE) {
      return Math.max(rules.quietAfterMs, rules.quietHoldBackMs);
    }
    return Rules.NONE;
  }

  private boolean isQuiet() {
    return quietMillis() >= rules.quietAfterMs;
  }

  /** Silence is counted from the interval after the last record, which came up to one earlier. */
  private long quietMillis() {
    long counted = splits.shortestSilence();
    return counted == 0
        ? 0
        : Math.max(counted, Math.min(counted + rules.job.intervalMs, backlog.millisSinceArrival()));
  }

  /**
   * Event time runs on from the newest record at the pace of the clock, so a backfill stays in its
   * own past. It never overtakes what a producer that lags by the hold-back could still send.
   */
  private long quietWatermark(long frontier) {
    if (rules.quietAfterMs == Rules.NONE || frontier == MIN_VALUE || !isQuiet()) {
      return MIN_VALUE;
    }
    long byClock = horizon.sourceNow() - Math.max(rules.boundMs, 0) - 1;
    return Math.min(frontier + quietMillis(), byClock) - rules.quietHoldBackMs;
  }

  private void emit(long watermark) {
    if (watermark > emitted) {
      emitted = watermark;
      outlet.emit(watermark);
    }
  }

  private void setIdle(boolean next) {
    if (next) {
      // Repeated, because each watermark ends idleness.
      outlet.markIdle();
    } else if (idle) {
      outlet.markActive();
      // Until this arrives, the other subtasks move the watermark without this one.
      outlet.flush();
    }
    idle = next;
    watchesRecords = next || rules.perEvent;
  }

  /** For any thread. */
  public Report report() {
    return new Report(rules, backlog.asksBroker(), lagUnknown);
  }

  /** For any thread. */
  public long lastWatermark(Split split) {
    Rules current = rules;
    return current.processingTime ? lastStamp - 1 : split.watermark(current);
  }

  /** For any thread. */
  public String trafficJson() {
    return splits.traffic.json(time.epochMillis(), idle, splits.inUse(), this::lastWatermark);
  }

  public long futureRecords() {
    return horizon.recordsWithheld;
  }

  public long steadyOffsetMillis() {
    return horizon.offsetMs;
  }

  public boolean isIdle() {
    return idle;
  }
}
