package dev.watermarkpolicy.agent.decide;

import dev.watermarkpolicy.protocol.JsonWriter;
import dev.watermarkpolicy.protocol.ReportField;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/** What one subtask has seen since it opened, from which the operator diagnoses and recommends. */
final class Traffic {
  private static final int MOST_SPLITS = 64;

  long records;
  long late;
  boolean sawRecordWithoutTime;

  /** How far each record that was out of order lay behind the newest of its split. */
  final Histogram disorder = new Histogram();

  /** The silence that each sign of life ended. */
  final Histogram gaps = new Histogram();

  String json(long now, boolean idle, List<Split> splits, ToLongFunction<Split> watermark) {
    // Each watermark is read once, as the task moves them on during the sort.
    List<Map.Entry<Split, Long>> sorted = new ArrayList<>();
    splits.forEach(split -> sorted.add(Map.entry(split, watermark.applyAsLong(split))));
    sorted.sort(Comparator.comparing(Map.Entry::getValue));
    if (sorted.size() > MOST_SPLITS) {
      sorted.subList(MOST_SPLITS - 1, sorted.size() - 1).clear();
    }
    return new JsonWriter()
        .raw(ReportField.VERSION, ReportField.FORMAT)
        .raw(ReportField.AT, now)
        .raw(ReportField.RECORDS, records)
        .raw(ReportField.LATE, late)
        .raw(ReportField.DISORDER, disorder.json())
        .raw(ReportField.GAPS, gaps.json())
        .flag(ReportField.IDLE, idle)
        .raw(
            ReportField.SPLITS,
            sorted.stream().map(Traffic::json).collect(Collectors.joining(",", "[", "]")))
        .toString();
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
