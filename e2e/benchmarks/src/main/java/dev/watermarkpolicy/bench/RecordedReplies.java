package dev.watermarkpolicy.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.net.URLDecoder;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Answers each poll from the next snapshot of a job, whichever of its metrics are asked for. */
final class RecordedReplies {
  private static final int WIDE = 128;
  private static final Pattern METRICS =
      Pattern.compile("(.*/vertices/\\w+)(?:/subtasks/(\\d+))?/metrics(?:\\?get=(.*))?");

  private final List<JobSnapshot> snapshots;
  private final boolean wide;
  private final Map<String, Optional<String>> made = new ConcurrentHashMap<>();

  /** If {@code wide}, each vertex has many more subtasks, all with the first one's figures. */
  RecordedReplies(List<JobSnapshot> snapshots, boolean wide) {
    this.snapshots = snapshots;
    this.wide = wide;
  }

  @Nullable String reply(int poll, String request) {
    return made.computeIfAbsent(
            poll + request,
            key ->
                Optional.ofNullable(answer(snapshots.get(poll), request)).map(JsonNode::toString))
        .orElse(null);
  }

  private @Nullable JsonNode answer(JobSnapshot job, String request) {
    Matcher asked = METRICS.matcher(request);
    if (!asked.matches()) {
      JsonNode reply = job.replies().get(request);
      return reply != null && wide ? widened(reply.deepCopy()) : reply;
    }
    Map<String, String> metrics = job.metrics().getOrDefault(asked.group(1), Map.of());
    ArrayNode reply = JsonNodeFactory.instance.arrayNode();
    if (asked.group(3) != null) {
      for (String id : URLDecoder.decode(asked.group(3), UTF_8).split(",", -1)) {
        Optional.ofNullable(metrics.get(wide ? id.replaceFirst("^\\d+", "0") : id))
            .ifPresent(value -> reply.addObject().put("id", id).put("value", value));
      }
    } else {
      ids(metrics, asked.group(2)).forEach(id -> reply.addObject().put("id", id));
    }
    return reply;
  }

  /** Those of one subtask lack its number. */
  private Stream<String> ids(Map<String, String> metrics, @Nullable String subtask) {
    if (subtask != null) {
      String prefix = (wide ? "0" : subtask) + ".";
      return metrics.keySet().stream()
          .filter(id -> id.startsWith(prefix))
          .map(id -> id.substring(prefix.length()));
    }
    return wide
        ? IntStream.range(0, WIDE)
            .boxed()
            .flatMap(index -> ids(metrics, "0").map(name -> index + "." + name))
        : metrics.keySet().stream();
  }

  private static JsonNode widened(JsonNode reply) {
    for (JsonNode vertex : reply.path("vertices")) {
      ((ObjectNode) vertex)
          .put("parallelism", WIDE)
          .withObjectProperty("tasks")
          .put("RUNNING", WIDE);
    }
    return reply;
  }
}
