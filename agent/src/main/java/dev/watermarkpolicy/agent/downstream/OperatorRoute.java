package dev.watermarkpolicy.agent.downstream;

import dev.watermarkpolicy.agent.access.KeyedAccess;
import dev.watermarkpolicy.agent.access.OperatorAccess;
import dev.watermarkpolicy.agent.access.SinkAccess;
import dev.watermarkpolicy.agent.merge.Announcement;
import dev.watermarkpolicy.agent.merge.Feedback;
import dev.watermarkpolicy.agent.merge.IdleMarker;
import dev.watermarkpolicy.agent.merge.LowestFlowing;
import dev.watermarkpolicy.agent.support.EventTimes;
import dev.watermarkpolicy.protocol.Watermarks;
import java.util.List;

/** Takes idle markers past an operator, limited so that nothing the operator holds becomes late. */
final class OperatorRoute implements Route {
  private final Object operator;
  private final HeldRecords held;
  private final boolean delaysWatermarks;
  private final boolean mayUseEventTime;
  private final Route next;
  private boolean usesEventTime;

  OperatorRoute(Object operator, Route next) {
    this.operator = operator;
    this.next = next;
    held = new HeldRecords(List.of(operator));
    delaysWatermarks = OperatorAccess.mayDelayWatermarks(operator);
    mayUseEventTime = mayUseEventTime(operator, next);
    usesEventTime =
        delaysByTimers() || (mayUseEventTime && KeyedAccess.waitsForEventTime(operator));
  }

  /** True for an operator that can have timers, and for a sink that takes watermarks. */
  static boolean mayUseEventTime(Object operator, Route next) {
    return (next == Route.NOWHERE && SinkAccess.usesWatermarks(operator))
        || (OperatorAccess.reaches(operator) && !OperatorAccess.timerServices(operator).isEmpty());
  }

  @Override
  public void sendMarker(IdleMarker marker) {
    if (next != Route.NOWHERE && held.release()) {
      next.sendMarker(
          marker.reason() == IdleMarker.Reason.SILENT ? marker.limitedTo(limit()) : marker);
    }
  }

  /**
   * An open window is a timer, and its result has the timer's timestamp. An operator that delays
   * watermarks, such as an interval join, holds rows that are older than its timers by an unknown
   * amount. Only its own watermark is known to be safe while it has any timer.
   */
  private long limit() {
    long timer = firstTimer();
    if (Watermarks.isFinished(timer)) {
      return IdleMarker.UNLIMITED;
    }
    return delaysWatermarks ? Long.MIN_VALUE : EventTimes.plus(timer, -1);
  }

  /**
   * True for an operator such as an interval join, whose output watermark trails its input's. An
   * announced watermark would be too high for its output.
   */
  private boolean delaysByTimers() {
    return mayUseEventTime && delaysWatermarks;
  }

  @Override
  public void announce(Announcement announcement) {
    if (!delaysByTimers()) {
      next.announce(announcement);
    }
  }

  @Override
  public void sendClock(long unlessSentWithinMs) {
    next.sendClock(unlessSentWithinMs);
  }

  /**
   * The operator's timers must not wait for inputs that join the stream only after it. A keyed
   * function that sets none passes the next operator's feedback on, if there is such an operator.
   */
  @Override
  public Feedback feedback() {
    Feedback behind = next.feedback();
    usesEventTime = usesEventTime || (mayUseEventTime && hasHadTimer());
    return usesEventTime || (mayUseEventTime && !behind.lowestFlowing.used)
        ? behind.with(LowestFlowing.UNLIMITED)
        : behind;
  }

  /** A restored operator can have timers before it has set any. */
  private boolean hasHadTimer() {
    return firstTimer() != Long.MAX_VALUE
        || OperatorAccess.timerServices(operator).stream()
            .anyMatch(KeyedAccess::hasHadEventTimeTimer);
  }

  @Override
  public long firstTimer() {
    return OperatorAccess.firstTimer(operator);
  }
}
