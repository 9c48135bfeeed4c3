package dev.watermarkpolicy.demo;

/** The demo's output. */
final class DemoOutput {
  private static final int WIDTH = 96;

  private static int acts;
  private static volatile boolean muted;

  private DemoOutput() {}

  static void step(String title) {
    print("\n== " + ++acts + ". " + title);
  }

  /** Prose, wrapped. */
  static void text(String text) {
    wrapped("   ", "   ", text);
  }

  /** Something that the cluster says, under a label. */
  static void quote(String label, String text) {
    wrapped("     %-7s ".formatted(label), " ".repeat(13), text);
  }

  static void line(String line) {
    print("   " + line);
  }

  static void end(String text) {
    print("");
    wrapped("== ", "   ", text);
  }

  static void mute() {
    muted = true;
  }

  private static void wrapped(String first, String rest, String text) {
    StringBuilder line = new StringBuilder(first);
    for (String word : text.split(" ", -1)) {
      if (line.length() > rest.length() && line.length() + word.length() > WIDTH) {
        print(line.toString());
        line = new StringBuilder(rest);
      }
      line.append(word).append(' ');
    }
    print(line.toString());
  }

  private static void print(String line) {
    if (!muted) {
      System.out.println(line.stripTrailing());
    }
  }
}
