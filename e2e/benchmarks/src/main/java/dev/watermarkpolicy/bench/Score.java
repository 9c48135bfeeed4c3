package dev.watermarkpolicy.bench;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** How one form of one remedy did in one situation. */
record Score(
    Situation situation, Remedy remedy, boolean ours, long sent, long lost, long worstDelayMillis) {
  /** Some window was still open when the situation ended. */
  static final long STALLS = Long.MAX_VALUE;

  /** Everything was dropped as late. */
  static final long NO_WINDOWS = -1;

  static String seconds(long millis) {
    return String.format(Locale.ROOT, "%.2f s", millis / 1000.0);
  }

  /** One score for each form of each remedy: the worst of its runs, in the order of the first. */
  static List<Score> worstOfRuns(List<Score> scores) {
    Map<List<Object>, Score> worst = new LinkedHashMap<>();
    scores.forEach(it -> worst.merge(List.of(it.situation, it.remedy, it.ours), it, Score::worse));
    return List.copyOf(worst.values());
  }

  private Score worse(Score other) {
    Score lossier = other.lost > lost ? other : this;
    return new Score(
        situation,
        remedy,
        ours,
        lossier.sent,
        lossier.lost,
        Math.max(worstDelayMillis, other.worstDelayMillis));
  }

  String delay() {
    if (worstDelayMillis == STALLS) {
      return "stalls";
    }
    return worstDelayMillis == NO_WINDOWS ? "no windows" : seconds(worstDelayMillis);
  }

  String loss() {
    return loss(lost, sent);
  }

  static String loss(long lost, long sent) {
    return lost == 0 ? "0" : String.format(Locale.ROOT, "**%,d** of %,d", lost, sent);
  }
}
