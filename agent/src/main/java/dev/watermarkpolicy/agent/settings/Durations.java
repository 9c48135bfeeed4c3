package dev.watermarkpolicy.agent.settings;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations as people write them: 10s, 10 s, 1.5s, 1m30s, 5 min, PT10S. */
final class Durations {
  private static final Pattern PART =
      Pattern.compile("(\\d{1,18}(?:\\.\\d{1,18})?)\\s*([a-z]+)\\s*");
  private static final Pattern ISO = Pattern.compile("p[0-9.dthms]+");

  /** A century, which keeps every sum of durations and timestamps within a long. */
  private static final long LONGEST_DAYS = 36_500;

  private Durations() {}

  static long millis(String text) {
    String lower = text.toLowerCase(Locale.ROOT);
    BigDecimal millis = ISO.matcher(lower).matches() ? iso(text) : sumOfParts(lower, text);
    if (millis.compareTo(BigDecimal.valueOf(Duration.ofDays(LONGEST_DAYS).toMillis())) > 0) {
      throw new IllegalArgumentException("\"" + text + "\" is over " + LONGEST_DAYS + " days");
    }
    if (millis.stripTrailingZeros().scale() > 0) {
      throw new IllegalArgumentException("\"" + text + "\" is finer than a millisecond");
    }
    return millis.longValue();
  }

  private static BigDecimal iso(String text) {
    try {
      Duration duration = Duration.parse(text);
      return BigDecimal.valueOf(duration.toSeconds())
          .movePointRight(3)
          .add(BigDecimal.valueOf(duration.toNanosPart(), 6));
    } catch (DateTimeParseException e) {
      throw notADuration(text);
    }
  }

  private static BigDecimal sumOfParts(String lower, String text) {
    BigDecimal sum = BigDecimal.ZERO;
    Matcher part = PART.matcher(lower);
    int at = 0;
    do {
      if (!part.region(at, lower.length()).lookingAt()) {
        throw notADuration(text);
      }
      BigDecimal unit = BigDecimal.valueOf(unitMillis(part.group(2), text));
      sum = sum.add(new BigDecimal(part.group(1)).multiply(unit));
      at = part.end();
    } while (at < lower.length());
    return sum;
  }

  private static long unitMillis(String unit, String text) {
    if (unit.matches("ms|millis?|milliseconds?")) {
      return 1;
    } else if (unit.matches("s|secs?|seconds?")) {
      return 1000;
    } else if (unit.matches("m|mins?|minutes?")) {
      return 60_000;
    } else if (unit.matches("h|hrs?|hours?")) {
      return 3_600_000;
    } else if (unit.matches("d|days?")) {
      return 86_400_000;
    }
    throw notADuration(text);
  }

  private static IllegalArgumentException notADuration(String text) {
    return new IllegalArgumentException(
        "\"" + text + "\" is not a duration such as 10s, 1500ms or 1m30s");
  }
}
