package dev.watermarkpolicy.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.SortedMap;

/** A short name for a text: the first 16 hex digits of its SHA-256. */
public final class Digest {
  private Digest() {}

  public static String of(String text) {
    try {
      byte[] hash = MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8));
      return String.format("%016x", ByteBuffer.wrap(hash).getLong());
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JVM has SHA-256", e);
    }
  }

  /** Of the keys' {@code key=value} lines. */
  public static String of(SortedMap<String, String> keys) {
    StringBuilder lines = new StringBuilder();
    keys.forEach((key, value) -> lines.append(key).append('=').append(value).append('\n'));
    return of(lines.toString());
  }
}
