package dev.watermarkpolicy.api;

import dev.watermarkpolicy.protocol.Durations;

/** The schema's patterns. Each must mean the same to Java and to the API server's RE2. */
public final class Syntax {
  public static final String DURATION = Durations.SYNTAX;
  public static final int DURATION_LENGTH = Durations.LONGEST_TEXT;
  public static final String SHARE = "^[0-9]+([.][0-9]+)? ?%$";
  public static final int SHARE_LENGTH = 16;

  public static final String RESOURCE_NAME = "^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$";

  private Syntax() {}
}
