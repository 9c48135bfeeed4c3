package dev.watermarkpolicy.bench;

import dev.watermarkpolicy.harness.Markdown;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The scores as tables: ours beside the hand-written form, and ours beside the budget. */
record RemedyTables(List<Score> scores) {
  private static final long B = 1000;
  private static final long W = 200;
  private static final long L = Traffic.LAG.toMillis();
  private static final long I = Situation.SILENT.patience.toMillis();

  private record Row(Situation situation, Remedy remedy, String sum, long millis) {}

  private static final List<Row> BUDGET =
      List.of(
          new Row(Situation.FLOWING, Remedy.IDLE, "B + W", B + W),
          new Row(Situation.LAGGING, Remedy.IDLE, "B + L + W", B + L + W),
          new Row(Situation.REPLAY, Remedy.IDLE, "B + W", B + W),
          new Row(Situation.FLOWING, Remedy.PER_EVENT, "B", B),
          new Row(Situation.LAGGING, Remedy.PER_EVENT, "B + L", B + L),
          new Row(Situation.SILENT, Remedy.IDLE, "B + I + 3W", B + I + 3 * W),
          new Row(Situation.LAGGING_SILENT, Remedy.IDLE, "B + L + I + 3W", B + L + I + 3 * W),
          new Row(Situation.ALL_SILENT, Remedy.CLOCK, "B + Q + 3W", B + I + 3 * W),
          new Row(Situation.LAGGING_ALL_SILENT, Remedy.CLOCK, "B + L + Q + 3W", B + L + I + 3 * W),
          new Row(Situation.ALL_SILENT, Remedy.PROCESSING, "W", W));

  String remedies() {
    List<List<String>> rows = new ArrayList<>();
    rows.add(
        List.of(
            "Situation",
            "Remedy",
            "Lost by hand",
            "Lost by policy",
            "Delay by hand",
            "Delay by policy"));
    for (Score hand : scores) {
      if (!hand.ours()) {
        Optional<Score> ours = ours(hand.situation(), hand.remedy());
        rows.add(
            List.of(
                hand.remedy() == Remedy.NONE ? "**" + hand.situation().title + "**" : "",
                hand.remedy().title,
                hand.loss(),
                ours.map(Score::loss).orElse(""),
                hand.delay(),
                ours.map(Score::delay).orElse("")));
      }
    }
    return Markdown.table(rows);
  }

  String budget() {
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("Situation", "Remedy", "Sum", "Budget", "Measured"));
    for (Row row : BUDGET) {
      ours(row.situation(), row.remedy())
          .ifPresent(
              score ->
                  rows.add(
                      List.of(
                          row.situation().title,
                          row.remedy().title,
                          row.sum(),
                          Score.seconds(row.millis()),
                          score.delay())));
    }
    return Markdown.table(rows);
  }

  private Optional<Score> ours(Situation situation, Remedy remedy) {
    return scores.stream()
        .filter(score -> score.ours() && score.situation() == situation && score.remedy() == remedy)
        .findFirst();
  }
}
