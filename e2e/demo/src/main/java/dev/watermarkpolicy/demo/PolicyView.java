package dev.watermarkpolicy.demo;

import com.fasterxml.jackson.databind.JsonNode;
import dev.watermarkpolicy.kit.Wait;
import dev.watermarkpolicy.standin.AppliedPolicy;
import dev.watermarkpolicy.standin.Manifests;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Predicate;

/** Prints each new Event of the policy, and each new state of its target. */
final class PolicyView {
  private static final Duration LIMIT = Duration.ofMinutes(1);

  private final AppliedPolicy policy;
  private final Set<String> shownEvents = new HashSet<>();
  private String shownState = "";

  PolicyView(AppliedPolicy policy) {
    this.policy = policy;
  }

  /** Stops early at a state that only the policy's author can change. */
  void showUntilState(String state) {
    showUntil(
        "the status " + state,
        target -> {
          String now = target.path("state").asText();
          boolean refused = policy.condition("Accepted").path("status").asText().equals("False");
          if (refused || now.equals("Unsupported") || now.equals("Overridden")) {
            showNews(target);
            throw new IllegalStateException("the policy can't take effect, for the reason above");
          }
          return now.equals(state);
        });
  }

  void showUntilEvent(String reason) {
    showUntil(
        "the Event " + reason,
        target ->
            policy.events().stream().anyMatch(it -> it.path("reason").asText().equals(reason)));
  }

  void showUntil(String what, Predicate<JsonNode> wanted) {
    Wait.until(
        () -> what,
        LIMIT,
        () -> {
          JsonNode target = policy.target();
          boolean done = wanted.test(target);
          showNews(target);
          return done;
        });
  }

  private void showNews(JsonNode target) {
    for (JsonNode event : policy.events()) {
      if (shownEvents.add(Manifests.name(event))) {
        DemoOutput.quote(
            "Event", event.path("reason").asText() + ": " + event.path("note").asText());
      }
    }
    String state = target.path("state").asText();
    // Unknown only means that the operator is asking the job.
    if (!state.isEmpty() && !state.equals("Unknown") && !state.equals(shownState)) {
      shownState = state;
      DemoOutput.quote("status", state + ": " + target.path("message").asText());
    }
  }
}
