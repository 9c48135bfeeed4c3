package dev.watermarkpolicy.observe;

import com.fasterxml.jackson.databind.JsonNode;
import dev.watermarkpolicy.api.Json;
import dev.watermarkpolicy.job.ReportJson;
import dev.watermarkpolicy.job.SourceReport;
import dev.watermarkpolicy.protocol.ReportField;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The values that one subtask gave, by metric name. */
record Metrics(int subtask, Map<String, String> values) {

  /** Sorts a vertex's replies, whose ids begin with the subtask's index, by subtask. */
  static List<Metrics> of(List<Integer> subtasks, List<JsonNode> replies) {
    Map<String, Metrics> byIndex = new LinkedHashMap<>();
    subtasks.forEach(index -> byIndex.put(index.toString(), new Metrics(index, new TreeMap<>())));
    for (JsonNode reply : replies) {
      for (JsonNode metric : reply) {
        String id = metric.path("id").asText();
        int dot = id.indexOf('.');
        Metrics owner = byIndex.get(id.substring(0, Math.max(dot, 0)));
        if (owner != null) {
          owner.values.put(id.substring(dot + 1), metric.path("value").asText());
        }
      }
    }
    return List.copyOf(byIndex.values());
  }

  Stream<String> texts(String ending) {
    return values.entrySet().stream()
        .filter(e -> e.getKey().endsWith(ending))
        .map(Map.Entry::getValue);
  }

  /** The agent's traffic gauge of each source and assigner. */
  Stream<ReportJson> traffic() {
    return texts(MetricNames.TRAFFIC).map(text -> new ReportJson(Json.embedded(text)));
  }

  /** Whether the agent's gauges were read before this time, by the TaskManager's clock. */
  boolean hasAgentGaugesBefore(long time) {
    return traffic().anyMatch(gauge -> gauge.get(ReportField.AT).asLong(time) < time);
  }

  Metrics withoutAgentGauges() {
    Map<String, String> flinks = new TreeMap<>(values);
    flinks
        .keySet()
        .removeIf(name -> name.endsWith(MetricNames.TRAFFIC) || name.endsWith(SourceReport.GAUGE));
    return new Metrics(subtask, flinks);
  }

  /** The highest value among the metrics whose names end so. */
  long highest(String ending, long otherwise) {
    return texts(ending).mapToLong(text -> number(text, otherwise)).max().orElse(otherwise);
  }

  long sum(String ending) {
    return texts(ending).mapToLong(text -> number(text, 0)).sum();
  }

  static long number(String text, long otherwise) {
    try {
      return Long.parseLong(text);
    } catch (NumberFormatException notAWholeNumber) {
      return otherwise;
    }
  }
}
