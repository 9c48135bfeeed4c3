package dev.watermarkpolicy.bench;

import java.util.List;
import java.util.Locale;

/** Paired bars of loss and delay for each remedy in the six main situations. */
final class RemedyPlot {
  private static final List<Situation> SITUATIONS =
      List.of(
          Situation.SILENT,
          Situation.ALL_SILENT,
          Situation.REPLAY,
          Situation.OUTAGE,
          Situation.BACKFILL,
          Situation.FUTURE);
  private static final List<Remedy> REMEDIES =
      List.of(Remedy.IDLE, Remedy.CLOCK, Remedy.PROCESSING, Remedy.PER_EVENT);
  private static final String BY_HAND = "#d55e00";
  private static final String BY_POLICY = "#0072b2";
  private static final int LOSS_X = 310;
  private static final int DELAY_X = 600;
  private static final int BAR = 220;
  private static final int ROW = 27;
  private static final int GROUP = 4 * ROW + 12;
  private static final int TOP = 58;
  private static final double LONGEST_DELAY_MILLIS = 25_000;

  private final StringBuilder body = new StringBuilder();

  private RemedyPlot() {}

  static String svg(List<Score> scores) {
    RemedyPlot plot = new RemedyPlot();
    plot.labels();
    scores.stream()
        .filter(it -> SITUATIONS.contains(it.situation()) && REMEDIES.contains(it.remedy()))
        .forEach(plot::bars);
    return """
        <svg xmlns="http://www.w3.org/2000/svg" width="890" height="%d" font-family="sans-serif" font-size="12">
        <rect width="100%%" height="100%%" fill="white"/>
        %s</svg>
        """
        .formatted(TOP + SITUATIONS.size() * GROUP, plot.body);
  }

  private void labels() {
    bar(10, 12, 14, BY_HAND, "written by hand");
    bar(10, 28, 14, BY_POLICY, "by policy");
    text(LOSS_X, 38, "font-weight=\"bold\"", "Records lost");
    text(DELAY_X, 38, "font-weight=\"bold\"", "Worst window delay");
    for (Situation situation : SITUATIONS) {
      int top = y(situation, REMEDIES.get(0));
      body.append("<path d=\"M10 %dH880\" stroke=\"#ccc\"/>\n".formatted(top - 7));
      text(10, top + 16, "font-weight=\"bold\"", situation.title);
      for (Remedy remedy : REMEDIES) {
        text(LOSS_X - 10, y(situation, remedy) + 16, "text-anchor=\"end\"", remedy.title);
      }
    }
  }

  private void bars(Score score) {
    int y = y(score.situation(), score.remedy()) + (score.ours() ? 12 : 0);
    String colour = score.ours() ? BY_POLICY : BY_HAND;
    double lost = (double) score.lost() / score.sent();
    String loss = score.lost() == 0 ? "0" : String.format(Locale.ROOT, "%.1f%%", 100 * lost);
    bar(LOSS_X, y, lost * BAR, colour, loss);
    double delay = Math.min(1, score.worstDelayMillis() / LONGEST_DELAY_MILLIS);
    String faded = score.worstDelayMillis() == Score.STALLS ? colour + "55" : colour;
    bar(DELAY_X, y, delay * BAR, faded, score.delay());
  }

  private void bar(int x, int y, double length, String colour, String label) {
    int width = (int) Math.max(1, Math.round(length));
    body.append(
        "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"10\" fill=\"%s\"/>\n"
            .formatted(x, y, width, colour));
    text(x + width + 4, y + 9, "font-size=\"11\"", label);
  }

  private void text(int x, int y, String style, String text) {
    body.append("<text x=\"%d\" y=\"%d\" %s>%s</text>\n".formatted(x, y, style, text));
  }

  private static int y(Situation situation, Remedy remedy) {
    return TOP + SITUATIONS.indexOf(situation) * GROUP + REMEDIES.indexOf(remedy) * ROW;
  }
}
