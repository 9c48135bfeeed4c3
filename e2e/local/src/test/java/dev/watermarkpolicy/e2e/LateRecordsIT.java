package dev.watermarkpolicy.e2e;

import static dev.watermarkpolicy.e2e.Runs.says;
import static dev.watermarkpolicy.e2e.Runs.withAgent;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.watermarkpolicy.harness.Api;
import dev.watermarkpolicy.harness.FlinkCluster;
import dev.watermarkpolicy.harness.FlinkJob;
import dev.watermarkpolicy.harness.FlinkVersion;
import dev.watermarkpolicy.harness.KafkaBroker;
import dev.watermarkpolicy.harness.LateCopies;
import dev.watermarkpolicy.harness.LiveTraffic;
import dev.watermarkpolicy.harness.Scenario;
import dev.watermarkpolicy.harness.ScenarioRun;
import dev.watermarkpolicy.harness.SharedServers;
import dev.watermarkpolicy.harness.Submission;
import dev.watermarkpolicy.harness.Topic;
import dev.watermarkpolicy.harness.Window;
import dev.watermarkpolicy.harness.WindowCounts;
import dev.watermarkpolicy.kit.Child;
import dev.watermarkpolicy.kit.Project;
import dev.watermarkpolicy.kit.Wait;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Under {@code lateRecords: Keep}, every record that a job drops is in the late topic. */
class LateRecordsIT {
  private static final String IDLE = "idle-timeout=2s";
  private static final String KEEP = "late-records=Keep";
  private static final String VERSIONS = "dev.watermarkpolicy.harness.FlinkVersion#underTest";

  /** Two seconds of one partition's live traffic. */
  private static final int SLACK = 20;

  private final KafkaBroker kafka = SharedServers.kafka();

  @FlinkTest("`lateRecords: Keep` copies stragglers and an outage's records, and nothing else")
  void stragglersAndAnOutage(FlinkVersion version, Api api) {
    try (Topic topic = kafka.topic("outage", 2);
        ScenarioRun run = withAgent(version, Scenario.of(api, topic).parallelism(2), IDLE)) {
      LateCopies copies = LateCopies.create(kafka, topic);
      LiveTraffic flow = topic.flow(0, 1);
      run.awaitFiredThrough(flow.now() + 3000);

      // The control: without the setting a straggler is just gone.
      long gone = flow.now() - 600_000;
      topic.send(0, gone);
      run.awaitCaughtUp();
      run.retune(IDLE, KEEP);
      run.awaitReports(says("keepsLate", true));
      assertThat(run.awaitFiredThrough(flow.now() + 1000).lost()).isEqualTo(1);
      assertThat(copies.times()).isEmpty();

      long straggler = flow.now() - 60_000;
      topic.fill(straggler, ofMillis(1), 5, 0);
      long from = flow.now();
      flow.hold(1);
      run.awaitFiredThrough(from + 3000);
      flow.release(1);
      long until = flow.now();

      WindowCounts counts = run.awaitFiredThrough(until + 2000);
      assertThat(counts.lost()).isGreaterThan(1 + 5 + 20);
      Wait.eventually("the copies")
          .untilAsserted(
              () ->
                  assertThat(copies.windowsWithRecordsGone(counts))
                      .containsExactly(Window.endOf(gone)));
      assertThat(
              copies.times().stream()
                  .filter(time -> time > until || (time < from && time > straggler + 5)))
          .hasSizeLessThanOrEqualTo(SLACK);

      run.retune(IDLE);
      run.awaitReports(report -> !report.has("keepsLate"));
      topic.send(0, gone);
      run.awaitFiredThrough(flow.now());
      assertThat(copies.times()).doesNotContain(gone);
    }
  }

  @ParameterizedTest
  @MethodSource(VERSIONS)
  void anOutageUnderTheJobsOwnIdleTimeout(FlinkVersion version) {
    try (Topic topic = kafka.topic("own", 2)) {
      LateCopies copies = LateCopies.create(kafka, topic);
      try (ScenarioRun run =
          withAgent(
              version,
              Scenario.of(Api.SOURCE, topic).parallelism(2).flinkIdleness(ofSeconds(2)),
              KEEP)) {
        LiveTraffic flow = topic.flow(0, 1);
        run.awaitFiredThrough(flow.now());
        flow.hold(1);
        run.awaitFiredThrough(flow.now() + 3000);
        flow.release(1);

        assertLosesOnlyWhatIsCopied(run, copies, flow.now() + 2000);
      }
    }
  }

  /** SQL's windows keep their watermark over a restore, and sources do not. */
  @ParameterizedTest
  @MethodSource(VERSIONS)
  void anOutageThatEndsBetweenASavepointAndARescale(FlinkVersion version) {
    try (Topic topic = kafka.topic("rescaled", 2)) {
      LateCopies copies = LateCopies.create(kafka, topic);
      Scenario scenario = Scenario.of(Api.SQL, topic).parallelism(2);
      try (ScenarioRun before = withAgent(version, scenario, IDLE, KEEP)) {
        LiveTraffic flow = topic.flow(0, 1);
        before.awaitFiredThrough(flow.now());
        flow.hold(1);
        before.awaitFiredThrough(flow.now() + 3000);
        String savepoint = before.job().stopWithSavepoint();
        long stopped = flow.now();
        flow.release(1);
        scenario.parallelism(3);

        try (ScenarioRun after = SharedServers.withAgent(version).restore(before, savepoint)) {
          assertLosesOnlyWhatIsCopied(after, copies, flow.now() + 2000);
          assertThat(copies.times())
              .as("what came while the job was down")
              .allMatch(time -> time < stopped);
        }
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"V1_20, SQL", "V2_2, SOURCE"})
  void aTaskManagerIsKilledAmongLateRecords(FlinkVersion version, Api api) {
    try (Topic topic = kafka.topic("killed", 2);
        FlinkCluster flink = FlinkCluster.withAgent(version)) {
      LateCopies copies = LateCopies.create(kafka, topic);
      Scenario scenario =
          Scenario.of(api, topic)
              .parallelism(2)
              .settings(IDLE, KEEP)
              .flink("execution.checkpointing.interval", "500ms")
              .flink("restart-strategy.type", "fixed-delay")
              .flink("restart-strategy.fixed-delay.attempts", "100");
      ScenarioRun run = flink.run(scenario);
      LiveTraffic flow = topic.flow(0, 1);
      run.awaitFiredThrough(flow.now());
      LiveTraffic stragglers = topic.flow(Duration.ofMinutes(-10), 0, 1);
      Wait.until("some copies", () -> copies.times().size() > 40);

      flink.taskManagers().values().forEach(Child::close);
      flink.startTaskManagerWithAgent();
      run.awaitFiredThrough(flow.now());
      stragglers.close();

      assertLosesOnlyWhatIsCopied(run, copies, flow.now() + 2000);
    }
  }

  @ParameterizedTest
  @MethodSource(VERSIONS)
  void itIsRefusedWhereThePatternWouldReadTheCopies(FlinkVersion version) {
    try (Topic topic = kafka.topic("pattern", 1)) {
      LateCopies copies = LateCopies.create(kafka, topic);
      topic.send(0, System.currentTimeMillis());
      topic.fill(System.currentTimeMillis() - 60_000, ofMillis(1), 5, 0);
      try (ScenarioRun run =
          withAgent(
              version, Scenario.of(Api.SOURCE, topic).alsoReading(copies.late(), true), KEEP)) {
        run.awaitCaughtUp();
        run.awaitReports(says("unsupported/late-records", "LateTopicSubscribed"));

        assertThat(copies.times()).isEmpty();
      }
    }
  }

  @ParameterizedTest
  @MethodSource(VERSIONS)
  void theManualsSqlFindsWhatWasLateAndCorrectsItsWindows(FlinkVersion version) {
    try (Topic topic = kafka.topic("manual", 2)) {
      LateCopies copies = LateCopies.create(kafka, topic);
      try (ScenarioRun run = withAgent(version, Scenario.of(Api.SQL, topic).parallelism(2), KEEP)) {
        LiveTraffic flow = topic.flow(0, 1);
        long straggler = flow.now() + 1000;
        run.awaitFiredThrough(straggler + 1000);
        topic.send(1, straggler);
        topic.send(1, straggler);
        WindowCounts counts = run.awaitFiredThrough(flow.now());
        Wait.until("the copies", () -> copies.times().size() == 2);

        long end = Window.endOf(straggler);
        assertThat(counts.counted().get(end)).isEqualTo(counts.sent().get(end) - 2);
        assertThat(runManualsSql(version, topic))
            .containsExactlyInAnyOrder(
                "1|1|2|%s|%<s".formatted(Instant.ofEpochMilli(straggler)),
                "2|%s|%d"
                    .formatted(
                        LocalDateTime.ofInstant(Instant.ofEpochMilli(end), ZoneOffset.UTC),
                        counts.sent().get(end)));
      }
    }
  }

  private static List<String> runManualsSql(FlinkVersion version, Topic topic) {
    String orders =
        """
        CREATE TABLE orders (kind STRING, ts BIGINT, order_time AS TO_TIMESTAMP_LTZ(ts, 3), WATERMARK FOR order_time AS order_time - INTERVAL '5' SECOND)
        WITH ('connector' = 'kafka', 'topic' = '%s', 'properties.bootstrap.servers' = '%s', 'scan.startup.mode' = 'earliest-offset', 'format' = 'json');
        """
            .formatted(topic.name(), topic.bootstrapServers());
    String example =
        Project.read(Project.ROOT.resolve("docs/late-records.md")).split("```(sql)?", -1)[3];
    Path folder = Project.newDirectory("sql");
    Path script =
        Project.write(
            folder.resolve("script.sql"),
            orders + example.replace("orders.late", topic.name() + ".late"));
    Path results = Project.write(folder.resolve("results"), "");
    FlinkJob job =
        SharedServers.withoutAgent(version)
            .submit(
                new Submission(
                    Project.scenariosJar(),
                    "dev.watermarkpolicy.scenario.SqlScriptJob",
                    List.of("script=" + script, "results=" + results),
                    Map.of(),
                    true,
                    ""));
    job.await(() -> "the queries", () -> job.state().equals("FINISHED"));
    return Project.read(results).lines().toList();
  }

  private static void assertLosesOnlyWhatIsCopied(ScenarioRun run, LateCopies copies, long until) {
    WindowCounts counts = run.awaitFiredThrough(until);
    assertThat(counts.lost()).isPositive();
    Wait.eventually("the copies")
        .untilAsserted(() -> assertThat(copies.windowsWithRecordsGone(counts)).isEmpty());
  }
}
