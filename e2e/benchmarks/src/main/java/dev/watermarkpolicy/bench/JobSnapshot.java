package dev.watermarkpolicy.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.watermarkpolicy.harness.Api;
import dev.watermarkpolicy.harness.FlinkCluster;
import dev.watermarkpolicy.harness.FlinkJob;
import dev.watermarkpolicy.harness.FlinkVersion;
import dev.watermarkpolicy.harness.KafkaBroker;
import dev.watermarkpolicy.harness.Scenario;
import dev.watermarkpolicy.harness.ScenarioRun;
import dev.watermarkpolicy.harness.Topic;
import dev.watermarkpolicy.kit.Wait;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * All that a real job's REST API showed at one moment. It carries Flink's own clock, so it can be
 * played at any time.
 *
 * @param replies by request
 * @param metrics by the path of a vertex, the value of each of its metrics
 */
record JobSnapshot(Map<String, JsonNode> replies, Map<String, Map<String, String>> metrics) {
  /** More than a run of the benchmark has polls. */
  private static final int TAKEN = 24;

  private static final int NAMES_IN_A_REQUEST = 20;

  /**
   * Records a healthy job with the agent, and one without it that a silent partition has stalled.
   */
  static List<List<JobSnapshot>> record() {
    FlinkVersion version = FlinkVersion.V2_2;
    try (KafkaBroker kafka = KafkaBroker.start();
        FlinkCluster withAgent = FlinkCluster.withAgent(version);
        FlinkCluster plain = FlinkCluster.withoutAgent(version);
        Topic topic = kafka.topic("orders", 8)) {
      topic.fill(
          System.currentTimeMillis() - 60_000, Duration.ofMillis(10), 1500, 0, 1, 2, 3, 4, 5, 6, 7);
      ScenarioRun healthy =
          withAgent.run(Scenario.of(Api.SOURCE, topic).parallelism(4).settings("idle-timeout=2s"));
      ScenarioRun stalled = plain.run(Scenario.of(Api.SOURCE, topic).parallelism(4));
      stalled.awaitCaughtUp();
      // The operator asks more of a job in its first minute.
      healthy.awaitFiredThrough(topic.flow(0, 1, 2, 3, 4, 5, 6).now() + 60_000);
      List<List<JobSnapshot>> taken = List.of(new ArrayList<>(), new ArrayList<>());
      for (int i = 0; i < TAKEN; i++) {
        taken.get(0).add(of(healthy.job()));
        taken.get(1).add(of(stalled.job()));
      }
      return taken;
    }
  }

  private static JobSnapshot of(FlinkJob job) {
    String path = "/jobs/" + job.id();
    Map<String, JsonNode> replies = new HashMap<>();
    JsonNode details = job.details();
    replies.put(path, details);
    // Asking for the details makes the JobManager fetch the metrics.
    Wait.sleep(Duration.ofMillis(1200));
    for (String request : List.of("/jobs/overview", path + "/metrics?get=runningTime")) {
      replies.put(request, job.rest().get(request));
    }
    Map<String, Map<String, String>> metrics = new HashMap<>();
    for (JsonNode vertex : details.path("vertices")) {
      String ofVertex = path + "/vertices/" + vertex.path("id").asText();
      metrics.put(ofVertex, values(job, ofVertex + "/metrics"));
    }
    return new JobSnapshot(replies, metrics);
  }

  private static Map<String, String> values(FlinkJob job, String path) {
    List<String> names = job.rest().get(path).findValuesAsText("id");
    Map<String, String> values = new TreeMap<>();
    for (int from = 0; from < names.size(); from += NAMES_IN_A_REQUEST) {
      String query =
          names.stream()
              .skip(from)
              .limit(NAMES_IN_A_REQUEST)
              .map(name -> URLEncoder.encode(name, UTF_8))
              .collect(Collectors.joining(","));
      job.rest()
          .get(path + "?get=" + query)
          .forEach(metric -> values.put(metric.path("id").asText(), metric.path("value").asText()));
    }
    return values;
  }
}
