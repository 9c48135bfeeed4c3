package dev.watermarkpolicy.bench;

import dev.watermarkpolicy.harness.Markdown;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/** Two runs over the same records, which took turns. */
record Round(ReplayReader.Speed without, ReplayReader.Speed with) {
  static String summary(List<Round> rounds) {
    return Markdown.table(
        List.of(
            List.of(
                rounds.size() + " rounds",
                "Records a second",
                "Against no agent",
                "Range",
                "CPU per record, ns",
                "Against no agent"),
            row("No agent", rounds, Round::without),
            row("The agent", rounds, Round::with)));
  }

  private static List<String> row(
      String title, List<Round> rounds, Function<Round, ReplayReader.Speed> arm) {
    double[] speeds = percentages(rounds, arm, ReplayReader.Speed::recordsPerSecond);
    double[] costs = percentages(rounds, arm, ReplayReader.Speed::cpuNanosPerRecord);
    boolean baseline = Arrays.stream(speeds).allMatch(percent -> percent == 100);
    return List.of(
        title,
        mean(rounds, arm, ReplayReader.Speed::recordsPerSecond),
        baseline ? "" : withError(speeds),
        baseline
            ? ""
            : String.format(Locale.ROOT, "%.1f%% to %.1f%%", speeds[0], speeds[speeds.length - 1]),
        mean(rounds, arm, ReplayReader.Speed::cpuNanosPerRecord),
        baseline ? "" : withError(costs));
  }

  private static double[] percentages(
      List<Round> rounds,
      Function<Round, ReplayReader.Speed> arm,
      ToDoubleFunction<ReplayReader.Speed> value) {
    return rounds.stream()
        .mapToDouble(
            it -> 100 * (value.applyAsDouble(arm.apply(it)) / value.applyAsDouble(it.without)))
        .sorted()
        .toArray();
  }

  private static String withError(double[] percentages) {
    double mean = Arrays.stream(percentages).average().orElseThrow();
    double squares = Arrays.stream(percentages).map(it -> (it - mean) * (it - mean)).sum();
    double error = Math.sqrt(squares / (percentages.length - 1) / percentages.length);
    return String.format(Locale.ROOT, "%.1f%% ± %.1f", mean, error);
  }

  private static String mean(
      List<Round> rounds,
      Function<Round, ReplayReader.Speed> arm,
      ToDoubleFunction<ReplayReader.Speed> value) {
    return String.format(
        Locale.ROOT, "%,.0f", rounds.stream().map(arm).mapToDouble(value).average().orElseThrow());
  }
}
