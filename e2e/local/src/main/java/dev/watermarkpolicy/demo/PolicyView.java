package dev.watermarkpolicy.demo;

import com.fasterxml.jackson.databind.JsonNode;
import dev.watermarkpolicy.harness.Wait;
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

  void showUntilState(String state) {
    showUntil(
        "the status " + state,
        target -> {
          requireAHope(Duration.ZERO);
          return target.path("state").asText().equals(state);
        });
  }

  /** Throws if only an edit of the policy could help, or if its worst wait is long past. */
  void requireAHope(Duration waited) {
    JsonNode target = policy.target();
    JsonNode budget = policy.condition("WithinBudget");
    if (budget.path("status").asText().equals("False")) {
      showNews(target);
      throw new IllegalStateException("the policy is over its budget: " + budget.get("message"));
    }
    if (Set.of("Unsupported", "Overridden").contains(target.path("state").asText())) {
      showNews(target);
      throw new IllegalStateException("the policy can't take effect, for the reason above");
    }
    String worstWait = target.path("worstWait").asText();
    boolean known = worstWait.matches("[\\d.]+[smh]");
    if (waited.compareTo(LIMIT.plus(known ? Duration.parse("PT" + worstWait) : Duration.ZERO))
        > 0) {
      throw new IllegalStateException("no window fired, and the worst wait is " + worstWait);
    }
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
        Say.quote("Event", event.path("reason").asText() + ": " + event.path("note").asText());
      }
    }
    String state = target.path("state").asText();
    boolean passing = target.path("reason").asText().matches("Pending|AgentNotReporting");
    if (!state.isEmpty() && !passing && !state.equals(shownState)) {
      shownState = state;
      Say.quote("status", state + ": " + target.path("message").asText());
    }
  }
}
