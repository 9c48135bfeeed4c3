package dev.watermarkpolicy.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Collection;
import java.util.HexFormat;
import java.util.SortedMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Bounds and digests for text that comes from users and jobs. */
public final class Text {
  private static final int LISTED = 5;
  private static final String CUT = "...";

  private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

  private Text() {}

  /** The text as one line that can't steer a terminal. */
  public static String printable(String text) {
    return UNPRINTABLE
        .matcher(text)
        .replaceAll(c -> Matcher.quoteReplacement("\\u%04x".formatted(c.group().codePointAt(0))));
  }

  /** The text, cut at a character so that its UTF-8 takes at most this many bytes. */
  public static String clip(String text, int maxBytes) {
    byte[] bytes = text.getBytes(UTF_8);
    if (bytes.length <= maxBytes) {
      return text;
    }
    int end = maxBytes - CUT.length();
    while ((bytes[end] & 0xC0) == 0x80) {
      end--;
    }
    return new String(bytes, 0, end, UTF_8) + CUT;
  }

  /** The first few names, and how many more there are. */
  public static String some(Collection<String> names) {
    String first = names.stream().limit(LISTED).collect(joining(", "));
    return names.size() <= LISTED ? first : first + " and " + (names.size() - LISTED) + " more";
  }

  /** The first 16 hex digits of the text's SHA-256. */
  public static String digest(String text) {
    try {
      byte[] hash = MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8));
      return HexFormat.of().formatHex(hash, 0, 8);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JVM has SHA-256", e);
    }
  }

  /** The digest of settings, worked out as the agent does for those that it runs with. */
  public static String digest(SortedMap<String, String> settings) {
    StringBuilder lines = new StringBuilder();
    settings.forEach((key, value) -> lines.append(key).append('=').append(value).append('\n'));
    return digest(lines.toString());
  }
}
