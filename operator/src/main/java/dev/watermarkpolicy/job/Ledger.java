package dev.watermarkpolicy.job;

import com.fasterxml.jackson.databind.JsonNode;
import dev.watermarkpolicy.api.Json;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What we remember of a deployment. It lives on the mirror, because a writer that replaces the
 * deployment wipes our annotations with our keys.
 *
 * @param keys our keys as last seen in the spec
 * @param heartbeatFilter whether heartbeats must still be dropped, though the key may be gone
 * @param removals when our keys were lately found taken away, in epoch seconds
 * @param restart the mark of our last restart
 * @param stoppedFor the edition of the policy for which we gave up writing
 * @param announced digests of the findings that have had their Event
 * @param sequence counts the ledger's changes, so that a finding that returns is a new Event
 */
public record Ledger(
    Map<String, String> keys,
    boolean heartbeatFilter,
    List<Long> removals,
    String restart,
    String stoppedFor,
    List<String> announced,
    long sequence) {

  public static final Ledger EMPTY = new Ledger(Map.of(), false, List.of(), "", "", List.of(), 0);

  public static Ledger read(String json) {
    JsonNode node = Json.embedded(json);
    return new Ledger(
        Map.copyOf(Json.strings(node.path("keys"))),
        node.path("heartbeatFilter").asBoolean(),
        node.path("removals").valueStream().map(JsonNode::asLong).toList(),
        node.path("restart").asText(),
        node.path("stoppedFor").asText(),
        node.path("announced").valueStream().map(JsonNode::asText).toList(),
        node.path("sequence").asLong());
  }

  public String write() {
    return Json.write(
        new Ledger(
            new TreeMap<>(keys),
            heartbeatFilter,
            removals,
            restart,
            stoppedFor,
            announced,
            sequence));
  }

  /** This ledger, one step on from {@code before} if it differs. */
  public Ledger after(Ledger before) {
    Ledger unmoved =
        new Ledger(
            keys, heartbeatFilter, removals, restart, stoppedFor, announced, before.sequence);
    return unmoved.equals(before)
        ? before
        : new Ledger(
            keys, heartbeatFilter, removals, restart, stoppedFor, announced, before.sequence + 1);
  }
}
