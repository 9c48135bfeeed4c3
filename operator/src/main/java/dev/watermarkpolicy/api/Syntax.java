package dev.watermarkpolicy.api;

/** The schema's patterns. Each must mean the same to Java and to the API server's RE2. */
public final class Syntax {
  private static final String NUMBER = "[0-9]+([.][0-9]+)?";
  private static final String UNIT =
      "(ms|millis?|milliseconds?|s|secs?|seconds?|m|mins?|minutes?|h|hours?|d|days?)";

  public static final String DURATION =
      "^((" + NUMBER + " ?" + UNIT + " ?)+|P[0-9]+D|P([0-9]+D)?T(" + NUMBER + "[HMS])+)$";
  public static final int DURATION_LENGTH = 32;
  public static final String SHARE = "^" + NUMBER + " ?%$";
  public static final int SHARE_LENGTH = 16;

  public static final String RESOURCE_NAME = "^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$";

  private Syntax() {}
}
