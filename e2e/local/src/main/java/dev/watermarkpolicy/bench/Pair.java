package dev.watermarkpolicy.bench;

import dev.watermarkpolicy.harness.Markdown;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/** Two runs over the same records, which took turns. */
record Pair(Runner.Speed without, Runner.Speed with) {
  static String summary(List<Pair> pairs) {
    return Markdown.table(
        List.of(
            List.of(
                pairs.size() + " pairs",
                "Without the agent",
                "With it",
                "Mean ratio",
                "Standard error",
                "Range of the pairs"),
            row("Records a second", pairs, Runner.Speed::recordsPerSecond),
            row("TaskManager CPU per record, ns", pairs, Runner.Speed::cpuNanosPerRecord)));
  }

  private static List<String> row(
      String title, List<Pair> pairs, ToDoubleFunction<Runner.Speed> value) {
    double[] ratios =
        pairs.stream()
            .mapToDouble(it -> 100 * value.applyAsDouble(it.with) / value.applyAsDouble(it.without))
            .sorted()
            .toArray();
    double mean = Arrays.stream(ratios).average().orElseThrow();
    double squares = Arrays.stream(ratios).map(ratio -> (ratio - mean) * (ratio - mean)).sum();
    double error = Math.sqrt(squares / (ratios.length - 1) / ratios.length);
    return List.of(
        title,
        meanOf(pairs.stream().map(Pair::without).toList(), value),
        meanOf(pairs.stream().map(Pair::with).toList(), value),
        percent(mean),
        percent(error),
        percent(ratios[0]) + " to " + percent(ratios[ratios.length - 1]));
  }

  private static String meanOf(List<Runner.Speed> runs, ToDoubleFunction<Runner.Speed> value) {
    double mean = runs.stream().mapToDouble(value).average().orElseThrow();
    return String.format(Locale.ROOT, "%,.0f", mean);
  }

  private static String percent(double value) {
    return String.format(Locale.ROOT, "%.1f%%", value);
  }
}
