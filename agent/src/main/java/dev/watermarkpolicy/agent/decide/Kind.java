package dev.watermarkpolicy.agent.decide;

/** Where in a job watermarks are made, or not. */
public enum Kind {
  SOURCE("Source"),
  SQL_SOURCE("SqlSource"),
  ASSIGNER("Assigner"),
  SQL_ASSIGNER("SqlAssigner"),
  NO_WATERMARKS("NoWatermarks"),
  LEGACY("Legacy");

  final String text;

  Kind(String text) {
    this.text = text;
  }

  boolean isSql() {
    return this == SQL_SOURCE || this == SQL_ASSIGNER;
  }

  boolean makesWatermarks() {
    return this != NO_WATERMARKS && this != LEGACY;
  }
}
