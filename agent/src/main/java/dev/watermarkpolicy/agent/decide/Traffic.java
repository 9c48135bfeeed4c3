package dev.watermarkpolicy.agent.decide;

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
    return new Json()
        .raw("v", 1)
        .raw("at", now)
        .raw("records", records)
        .raw("late", late)
        .raw("disorder", disorder.json())
        .raw("gaps", gaps.json())
        .flag("idle", idle)
        .raw(
            "splits", sorted.stream().map(Traffic::json).collect(Collectors.joining(",", "[", "]")))
        .toString();
  }

  private static String json(Map.Entry<Split, Long> entry) {
    Split split = entry.getKey();
    Json json = new Json().text("id", split.id);
    if (entry.getValue() != Long.MIN_VALUE) {
      json.raw("watermark", entry.getValue());
    }
    return json.raw("silentMs", split.silentMillis()).flag("idle", split.isIdle()).toString();
  }
}
