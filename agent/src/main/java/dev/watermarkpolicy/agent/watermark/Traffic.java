package dev.watermarkpolicy.agent.watermark;

import dev.watermarkpolicy.agent.tuning.DisorderBatch;
import dev.watermarkpolicy.protocol.JsonWriter;
import dev.watermarkpolicy.protocol.ReportField;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/** What one subtask has seen since it opened, from which the operator diagnoses and recommends. */
final class Traffic {
  private static final int MOST_SPLITS = 64;
  private static final int MOST_PAUSES = 16;

  /** A gauge holds at most 64 kB, so this optional histogram is left out if it is longer. */
  private static final int LONGEST_BEHIND_LOWEST = 8000;

  long records;
  long late;
  long batchMs;
  boolean sawRecordWithoutTime;
  final RecentLate recent = new RecentLate();

  /** How far each record that was out of order lay behind the newest of its split. */
  final Histogram disorder = new Histogram();

  /**
   * The newest timestamp of the lowest flowing split at the last decision. Like a watermark, it
   * never falls.
   */
  long lowestFlowing = Long.MIN_VALUE;

  /** How far each record that was out of order lay behind {@link #lowestFlowing}. */
  final Histogram behindLowest = new Histogram();

  /** The watermark that the subtask holds back for a lower input elsewhere, or MIN_VALUE. */
  volatile long unheld = Long.MIN_VALUE;

  final DisorderBatch forTuning = new DisorderBatch();

  /** The length of the silence before each record or heartbeat. */
  final Histogram gaps = new Histogram();

  private final List<Pause> pauses = new CopyOnWriteArrayList<>();

  /** Keeps the pauses that delayed the most records. */
  void add(Pause pause) {
    if (pauses.size() == MOST_PAUSES) {
      pauses.remove(Collections.min(pauses, Comparator.comparingLong(it -> it.records)));
    }
    pauses.add(pause);
  }

  JsonWriter json(long now, boolean idle, List<Split> splits, ToLongFunction<Split> watermark) {
    // Each watermark is read once, because the task can advance it during the sort.
    List<Map.Entry<Split, Long>> sorted = new ArrayList<>();
    splits.forEach(split -> sorted.add(Map.entry(split, watermark.applyAsLong(split))));
    sorted.sort(Comparator.comparing(Map.Entry::getValue));
    if (sorted.size() > MOST_SPLITS) {
      sorted.subList(MOST_SPLITS - 1, sorted.size() - 1).clear();
    }
    JsonWriter json = new JsonWriter();
    String behind = behindLowest.json();
    if (behind.length() <= LONGEST_BEHIND_LOWEST) {
      json.raw(ReportField.BEHIND_LOWEST, behind);
    }
    long heldBack = unheld;
    if (heldBack != Long.MIN_VALUE) {
      json.raw(ReportField.UNHELD, heldBack);
    }
    return json.raw(ReportField.VERSION, ReportField.FORMAT)
        .raw(ReportField.AT, now)
        .raw(ReportField.RECORDS, records)
        .raw(ReportField.LATE, late)
        .raw(ReportField.RECENT, recent.json(records, late))
        .raw(ReportField.DISORDER, disorder.json())
        .raw(ReportField.GAPS, gaps.json())
        .raw(ReportField.BATCH, batchMs)
        .raw(ReportField.WORST_DISORDER, RecentDisorder.ofWorst(splits).json())
        .raw(
            ReportField.PAUSES,
            pauses.stream().map(Pause::json).collect(Collectors.joining(",", "[", "]")))
        .flag(ReportField.IDLE, idle)
        .raw(
            ReportField.SPLITS,
            sorted.stream().map(Traffic::json).collect(Collectors.joining(",", "[", "]")));
  }

  private static String json(Map.Entry<Split, Long> entry) {
    Split split = entry.getKey();
    JsonWriter json = new JsonWriter().text(ReportField.SPLIT_ID, split.id);
    if (entry.getValue() != Long.MIN_VALUE) {
      json.raw(ReportField.WATERMARK, entry.getValue());
    }
    return json.raw(ReportField.SILENT, split.silentMillis())
        .flag(ReportField.IDLE, split.isIdle())
        .toString();
  }
}
