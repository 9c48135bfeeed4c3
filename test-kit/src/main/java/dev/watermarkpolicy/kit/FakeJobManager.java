package dev.watermarkpolicy.kit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A stand-in for Flink's REST API: one running, checkpointing job with one source vertex. */
public final class FakeJobManager extends JsonServer {
  private static final String JOB = "a".repeat(32);
  private static final String VERTEX = "b".repeat(32);
  private static final String GAUGE = "Source__orders_&_more.watermarkPolicy.report";

  /** Each subtask's report, or null where it has no agent. */
  public volatile IntFunction<@Nullable Object> reports = subtask -> null;

  public volatile int parallelism = 2;
  public volatile Set<Integer> finished = Set.of();
  public volatile Duration checkpointAge = Duration.ofSeconds(5);

  public FakeJobManager() {}

  public FakeJobManager(InetSocketAddress onLoopback) {
    super(onLoopback);
  }

  @Override
  protected @Nullable Object reply(URI uri) {
    String path = uri.getPath().replace(JOB, "J").replace(VERTEX, "V");
    if (path.startsWith("/jobs/J/vertices/V/subtasks/")) {
      boolean agent = reports.apply(Integer.parseInt(path.replaceAll("\\D", ""))) != null;
      return Stream.concat(Stream.of("numRecordsIn"), agent ? Stream.of(GAUGE) : Stream.empty())
          .map(id -> Map.of("id", id))
          .toList();
    }
    return switch (path) {
      case "/jobs/overview" ->
          Map.of(
              "jobs",
              List.of(
                  Map.of("jid", JOB, "state", "RUNNING"),
                  Map.of("jid", "c".repeat(32), "state", "CANCELED")));
      case "/jobs/J" ->
          """
          {"jid": "%s", "name": "orders", "state": "RUNNING", "now": 1000, "plan": {"nodes": [{"id": "%s"}]},
           "vertices": [{"id": "%2$s", "name": "Source: orders", "status": "RUNNING", "parallelism": %3$d,
                         "tasks": {"RUNNING": %4$d, "FINISHED": %5$d}}]}"""
              .formatted(JOB, VERTEX, parallelism, parallelism - finished.size(), finished.size());
      case "/jobs/J/metrics" -> List.of(Map.of("id", "runningTime", "value", "1000"));
      case "/jobs/J/checkpoints" ->
          "{\"latest\": {\"completed\": {\"latest_ack_timestamp\": %d}}}"
              .formatted(Instant.now().minus(checkpointAge).toEpochMilli());
      case "/jobs/J/vertices/V" ->
          Map.of(
              "subtasks",
              IntStream.range(0, parallelism)
                  .mapToObj(
                      i ->
                          Map.of(
                              "subtask",
                              i,
                              "status",
                              finished.contains(i) ? "FINISHED" : "RUNNING"))
                  .toList());
      case "/jobs/J/vertices/V/metrics" -> gauges(URLDecoder.decode(uri.getRawQuery(), UTF_8));
      default -> null;
    };
  }

  private List<Map<String, String>> gauges(String query) {
    return Arrays.stream(query.substring("get=".length()).split(",", -1))
        .filter(id -> id.endsWith("." + GAUGE))
        .flatMap(
            id ->
                Stream.ofNullable(reports.apply(Integer.parseInt(id.substring(0, id.indexOf('.')))))
                    .map(report -> Map.of("id", id, "value", report.toString())))
        .toList();
  }
}
