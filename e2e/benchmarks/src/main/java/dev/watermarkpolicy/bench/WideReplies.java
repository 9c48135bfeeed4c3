package dev.watermarkpolicy.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.watermarkpolicy.kit.Unchecked;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The recorded replies of a job, as if each of its vertices had many more subtasks. */
final class WideReplies {
  static final int SUBTASKS = 128;

  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String VALUES = "/metrics?get=";

  private final RecordedReplies recorded;
  private final Map<String, Optional<String>> made = new ConcurrentHashMap<>();

  WideReplies(RecordedReplies recorded) {
    this.recorded = recorded;
  }

  @Nullable String reply(int poll, String request) {
    return made.computeIfAbsent(poll + request, key -> Optional.ofNullable(widen(poll, request)))
        .orElse(null);
  }

  private @Nullable String widen(int poll, String request) {
    if (request.contains("/vertices/") && request.contains(VALUES)) {
      return values(poll, request);
    }
    if (request.matches(".*/vertices/\\w+/metrics")) {
      return names(poll, request);
    }
    String reply = recorded.reply(poll, request);
    if (reply == null) {
      return null;
    }
    JsonNode tree = parse(reply);
    for (JsonNode vertex : tree.path("vertices")) {
      ((ObjectNode) vertex)
          .put("parallelism", SUBTASKS)
          .withObjectProperty("tasks")
          .put("RUNNING", SUBTASKS);
    }
    return tree.toString();
  }

  /** Every subtask has the first one's names. */
  private String names(int poll, String request) {
    List<String> names =
        parse(
                Objects.requireNonNull(
                    recorded.reply(poll, request.replace("/metrics", "/subtasks/0/metrics"))))
            .findValuesAsText("id");
    ArrayNode all = JSON.createArrayNode();
    IntStream.range(0, SUBTASKS)
        .forEach(subtask -> names.forEach(name -> all.addObject().put("id", subtask + "." + name)));
    return all.toString();
  }

  /** And its values. */
  private String values(int poll, String request) {
    String vertex = request.substring(0, request.indexOf(VALUES) + VALUES.length());
    Map<String, String> first = new HashMap<>();
    recorded
        .polls()
        .get(poll)
        .forEach(
            (asked, reply) -> {
              if (asked.startsWith(vertex)) {
                parse(reply)
                    .forEach(
                        metric ->
                            first.put(metric.path("id").asText(), metric.path("value").asText()));
              }
            });
    ArrayNode values = JSON.createArrayNode();
    for (String id :
        URLDecoder.decode(request.substring(vertex.length()), StandardCharsets.UTF_8)
            .split(",", -1)) {
      String value = first.get(id.replaceFirst("^\\d+", "0"));
      if (value != null) {
        values.addObject().put("id", id).put("value", value);
      }
    }
    return values.toString();
  }

  private static JsonNode parse(String json) {
    return Unchecked.get(() -> JSON.readTree(json));
  }
}
