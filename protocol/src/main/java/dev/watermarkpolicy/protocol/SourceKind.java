package dev.watermarkpolicy.protocol;

import java.util.Arrays;

/** Where in a job watermarks are made, or not. */
public enum SourceKind {
  SOURCE("Source"),
  SQL_SOURCE("SqlSource"),
  ASSIGNER("Assigner"),
  SQL_ASSIGNER("SqlAssigner"),
  NO_WATERMARKS("NoWatermarks"),
  LEGACY("Legacy");

  private final String label;

  SourceKind(String label) {
    this.label = label;
  }

  /** A kind that only a later agent knows counts as a plain source. */
  public static SourceKind labelled(String label) {
    return Arrays.stream(values())
        .filter(kind -> kind.label.equals(label))
        .findFirst()
        .orElse(SOURCE);
  }

  public String label() {
    return label;
  }

  public boolean isSql() {
    return this == SQL_SOURCE || this == SQL_ASSIGNER;
  }

  public boolean isAssigner() {
    return this == ASSIGNER || this == SQL_ASSIGNER;
  }

  public boolean makesWatermarks() {
    return this != NO_WATERMARKS && this != LEGACY;
  }
}
