package dev.watermarkpolicy.api;

import com.fasterxml.jackson.annotation.JsonProperty;

/** Where a target stands. Problems come first, which is their order in status. */
public enum TargetState {
  @JsonProperty("Conflicted")
  CONFLICTED("Conflicted"),
  @JsonProperty("Unsupported")
  UNSUPPORTED("Unsupported"),
  @JsonProperty("Overridden")
  OVERRIDDEN("Overridden"),
  @JsonProperty("AwaitingRestart")
  AWAITING_RESTART("AwaitingRestart"),
  @JsonProperty("Unknown")
  UNKNOWN("Unknown"),
  @JsonProperty("Injected")
  INJECTED("Injected"),
  @JsonProperty("OnTrial")
  ON_TRIAL("OnTrial"),
  @JsonProperty("Effective")
  EFFECTIVE("Effective"),
  @JsonProperty("Superseded")
  SUPERSEDED("Superseded");

  private final String label;

  TargetState(String label) {
    this.label = label;
  }

  public String label() {
    return label;
  }
}
