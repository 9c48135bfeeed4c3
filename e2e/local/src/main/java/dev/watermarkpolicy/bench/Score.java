package dev.watermarkpolicy.bench;

import java.util.Locale;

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

  String delay() {
    if (worstDelayMillis == STALLS) {
      return "stalls";
    }
    return worstDelayMillis == NO_WINDOWS ? "no windows" : seconds(worstDelayMillis);
  }

  String loss() {
    return lost == 0 ? "0" : String.format(Locale.ROOT, "**%,d** of %,d", lost, sent);
  }
}
