package dev.watermarkpolicy.cli;

import static java.util.stream.Collectors.joining;

import dev.watermarkpolicy.input.Place;
import dev.watermarkpolicy.input.Problem;
import dev.watermarkpolicy.report.Text;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One line of findings: {@code file:line: level: resource: field: message}. */
record Remark(Level level, Place place, String message) {
  private static final int PART_BYTES = 1024;
  private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

  enum Level {
    OK("ok", 0),
    WARNING("warning", 0),
    REFUSED("refused", 1),
    ERROR("error", 2);

    private final String label;
    private final int exitCode;

    Level(String label, int exitCode) {
      this.label = label;
      this.exitCode = exitCode;
    }

    int exitCode() {
      return exitCode;
    }
  }

  static Remark of(Problem problem) {
    return new Remark(
        problem.isError() ? Level.ERROR : Level.WARNING, problem.place(), problem.message());
  }

  /** Text from the input can't start a new line or steer the terminal. */
  String line() {
    String line =
        Stream.of(place.fileAndLine(), level.label, place.resource(), place.field(), message)
            .filter(part -> !part.isEmpty())
            .map(part -> Text.clip(part, PART_BYTES))
            .collect(joining(": "));
    return UNPRINTABLE
        .matcher(line)
        .replaceAll(c -> Matcher.quoteReplacement("\\u%04x".formatted(c.group().codePointAt(0))));
  }
}
