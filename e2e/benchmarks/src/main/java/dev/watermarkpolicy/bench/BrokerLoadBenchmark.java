package dev.watermarkpolicy.bench;

import dev.watermarkpolicy.harness.Api;
import dev.watermarkpolicy.harness.FlinkCluster;
import dev.watermarkpolicy.harness.FlinkVersion;
import dev.watermarkpolicy.harness.KafkaBroker;
import dev.watermarkpolicy.harness.Markdown;
import dev.watermarkpolicy.harness.Scenario;
import dev.watermarkpolicy.harness.ScenarioRun;
import dev.watermarkpolicy.harness.Topic;
import dev.watermarkpolicy.kit.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The threads, connections and broker requests of a job whose partitions are all silent. */
public final class BrokerLoadBenchmark {
  private static final int SECONDS = 20;
  private static final String AGENTS_CLIENT = "-backlog-";
  private static final Pattern CONNECTION = Pattern.compile("\"connection\":\"([^\"]+)\"");

  private BrokerLoadBenchmark() {}

  public static void main(String[] args) throws IOException {
    ExitOnFailure.onFailure();
    KafkaBroker kafka = KafkaBroker.loggingRequests();
    FlinkCluster flink = FlinkCluster.withAgent(FlinkVersion.V2_2);
    List<List<String>> rows = new ArrayList<>();
    rows.add(
        List.of(
            "Subtasks",
            "The job's requests a second",
            "The job's connections",
            "The agent's requests a second",
            "The agent's connections",
            "The agent's threads"));
    for (int subtasks : new int[] {4, 32}) {
      Topic topic = kafka.topic("silent", subtasks);
      Scenario job =
          Scenario.of(Api.SOURCE, topic).parallelism(subtasks).settings("idle-timeout=1s");
      try (ScenarioRun run = flink.run(job.kafka("client.id.prefix", job.name()))) {
        run.awaitAllIdle();
        int before = Files.readAllLines(kafka.log()).size();
        Wait.sleep(Duration.ofSeconds(SECONDS));
        Map<Boolean, List<String>> requests =
            Files.readAllLines(kafka.log()).stream()
                .skip(before)
                .filter(line -> line.contains("\"clientId\":\"" + job.name()))
                .collect(Collectors.partitioningBy(line -> line.contains(AGENTS_CLIENT)));
        List<String> row = new ArrayList<>(List.of("" + subtasks));
        row.addAll(load(requests.getOrDefault(false, List.of())));
        row.addAll(load(requests.getOrDefault(true, List.of())));
        row.add("" + agentThreads(flink));
        rows.add(row);
      }
    }
    Markdown.publish("agent.md", "broker-load", rows);
    System.exit(0);
  }

  private static List<String> load(List<String> requests) {
    long connections =
        requests.stream()
            .flatMap(line -> CONNECTION.matcher(line).results())
            .map(it -> it.group(1))
            .distinct()
            .count();
    return List.of(
        String.format(Locale.ROOT, "%.1f", (double) requests.size() / SECONDS), "" + connections);
  }

  private static long agentThreads(FlinkCluster flink) {
    String id = flink.taskManagers().keySet().iterator().next();
    return flink
        .rest()
        .get("/taskmanagers/" + id + "/thread-dump")
        .findValuesAsText("threadName")
        .stream()
        .filter(name -> name.startsWith("watermark-agent") || name.contains(AGENTS_CLIENT))
        .count();
  }
}
