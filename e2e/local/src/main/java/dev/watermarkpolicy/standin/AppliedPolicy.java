package dev.watermarkpolicy.standin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.watermarkpolicy.kit.Wait;
import java.util.Comparator;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** A WatermarkPolicy with one target, as {@code kubectl} would show it. */
public record AppliedPolicy(ApiServer api, String name) {
  public static AppliedPolicy apply(ApiServer api, ObjectNode policy) {
    api.create(Kind.POLICY, policy);
    return new AppliedPolicy(api, Manifests.name(policy));
  }

  public void editWatermark(Consumer<ObjectNode> change) {
    api.edit(Kind.POLICY, name, policy -> change.accept(policy.withObject("/spec/watermark")));
  }

  /** A missing node until the operator has described the latest edit. */
  public JsonNode status() {
    JsonNode policy = api.get(Kind.POLICY, name);
    long observed = policy.at("/status/observedGeneration").asLong();
    return observed == policy.at("/metadata/generation").asLong()
        ? policy.path("status")
        : MissingNode.getInstance();
  }

  public JsonNode target() {
    return status().at("/targets/0");
  }

  public JsonNode condition(String type) {
    return status()
        .path("conditions")
        .valueStream()
        .filter(condition -> condition.path("type").asText().equals(type))
        .findFirst()
        .orElse(MissingNode.getInstance());
  }

  public boolean is(String conditionType) {
    return condition(conditionType).path("status").asText().equals("True");
  }

  public void await(String what, BooleanSupplier condition) {
    Wait.until(() -> what + ", not " + status(), Wait.PATIENCE, condition);
  }

  public void awaitTarget(Predicate<JsonNode> wanted) {
    await("another status", () -> wanted.test(target()));
  }

  public void awaitState(String state) {
    await(state, () -> target().path("state").asText().equals(state));
  }

  /** Oldest first. */
  public List<JsonNode> events() {
    return api.list(Kind.EVENT).stream()
        .filter(event -> event.at("/regarding/kind").asText().equals("WatermarkPolicy"))
        .filter(event -> event.at("/regarding/name").asText().equals(name))
        .sorted(Comparator.comparing(event -> event.path("eventTime").asText()))
        .toList();
  }
}
