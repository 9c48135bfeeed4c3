package dev.watermarkpolicy.protocol;

/** Matches a whole name, where * stands for any text and ? for one character. */
final class Glob {
  private final int[] pattern;

  Glob(String pattern) {
    this.pattern = pattern.codePoints().toArray();
  }

  /** Not a regular expression, where many stars would take exponential time on the task thread. */
  boolean matches(String name) {
    int[] text = name.codePoints().toArray();
    boolean[] matched = new boolean[text.length + 1];
    matched[0] = true;
    for (int symbol : pattern) {
      if (symbol == '*') {
        for (int i = 1; i <= text.length; i++) {
          matched[i] |= matched[i - 1];
        }
      } else {
        for (int i = text.length; i > 0; i--) {
          matched[i] = matched[i - 1] && (symbol == '?' || symbol == text[i - 1]);
        }
        matched[0] = false;
      }
    }
    return matched[text.length];
  }
}
