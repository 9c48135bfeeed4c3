package dev.watermarkpolicy.policy;

import dev.watermarkpolicy.protocol.Durations;
import dev.watermarkpolicy.protocol.Setting;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One row of the budget: how long a window waits in one situation.
 *
 * @param terms the durations that add up, other than the intervals
 * @param intervals how many watermark intervals are added
 * @param remedy the setting that this row alone depends on, and its value
 */
record BudgetRow(List<Duration> terms, int intervals, Duration interval, @Nullable Remedy remedy) {
  /** A field that can be lowered to shorten a wait, though not below {@code least}. */
  record Remedy(String field, Duration value, Duration least) {}

  /** The rows that apply to a source. A term that only the job knows is left out. */
  static List<BudgetRow> rows(SourceTiming source, Duration lag, @Nullable Heartbeat heartbeat) {
    Duration interval = source.interval();
    if (source.processingTime()) {
      return List.of(new BudgetRow(List.of(), 1, interval, null));
    }
    Duration bound = source.bound();
    Duration anyLag = lag.isZero() ? null : lag;
    if (source.neverWait()) {
      return List.of(new BudgetRow(known(bound, anyLag), SilenceWait.INTERVALS, interval, null));
    }
    Duration least = SilenceWait.shortestTimeout(lag);
    List<BudgetRow> rows = new ArrayList<>();
    rows.add(new BudgetRow(known(bound, anyLag), source.perEvent() ? 0 : 1, interval, null));
    Duration idle = source.idleTimeout();
    if (idle != null) {
      Remedy remedy = new Remedy(Setting.IDLE_TIMEOUT.field(), idle, least);
      rows.add(new BudgetRow(known(bound, anyLag, idle), SilenceWait.INTERVALS, interval, remedy));
    }
    if (heartbeat != null) {
      Remedy remedy =
          new Remedy(Heartbeat.INTERVAL, heartbeat.interval(), Heartbeat.SHORTEST_INTERVAL);
      rows.add(new BudgetRow(known(bound, anyLag, heartbeat.interval()), 1, interval, remedy));
    }
    Duration quiet = source.quietWait();
    if (quiet != null) {
      Remedy remedy = new Remedy("advanceWhenQuiet", quiet, least);
      rows.add(new BudgetRow(known(bound, anyLag, quiet), SilenceWait.INTERVALS, interval, remedy));
    }
    return rows;
  }

  Duration total() {
    return terms.stream().reduce(interval.multipliedBy(intervals), Duration::plus);
  }

  /** Such as {@code 3s + 30s + 3 x 200ms = 33.6s}. */
  String sum() {
    List<String> parts = new ArrayList<>(terms.stream().map(Durations::show).toList());
    if (intervals > 0) {
      parts.add((intervals == 1 ? "" : intervals + " x ") + Durations.show(interval));
    }
    String total = Durations.show(total());
    return parts.size() < 2 ? total : String.join(" + ", parts) + " = " + total;
  }

  private static List<Duration> known(@Nullable Duration... terms) {
    return Arrays.stream(terms).filter(Objects::nonNull).toList();
  }
}
