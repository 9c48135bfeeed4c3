package dev.watermarkpolicy.e2e;

import static dev.watermarkpolicy.e2e.Runs.says;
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
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/** Under {@code lateRecords: Keep}, every record that a job drops is in the late topic. */
@Order(FlinkFixture.LONG_RUNNING)
class LateRecordsIT extends FlinkFixture {
  private static final String IDLE = "idle-timeout=2s";
  private static final String KEEP = "late-records=Keep";

  /** Two seconds of one partition's live traffic. */
  private static final int SLACK = 20;

  private final KafkaBroker kafka = SharedServers.kafka();

  @FlinkTest("`lateRecords: Keep` copies stragglers and an outage's records, and nothing else")
  void stragglersAndAnOutage(FlinkVersion version, Api api) {
    Topic topic = topic("outage", 2);
    ScenarioRun run = withAgent(version, Scenario.of(api, topic).parallelism(2), IDLE);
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

    run.retune(IDLE, KEEP);
    run.awaitReports(says("keepsLate", true));
    topic.send(0, gone);
    Wait.until("a copy once it is on again", () -> copies.times().contains(gone));
  }

  /** Where a job's records get their event time. */
  enum Layout {
    SOURCE(Api.SOURCE),
    SQL(Api.SQL),
    AFTER_SHUFFLE(Api.ASSIGNER),
    SQL_IN_NEXT_TASK(Api.SQL_ASSIGNER),
    LEGACY(Api.LEGACY),
    LEGACY_WITH_ASSIGNER(Api.LEGACY),
    LEGACY_AFTER_SHUFFLE(Api.LEGACY);

    private final Api api;

    Layout(Api api) {
      this.api = api;
    }

    Scenario reading(Topic topic) {
      Scenario job = Scenario.of(api, topic).parallelism(2);
      return switch (this) {
        case AFTER_SHUFFLE -> job.shuffledAssigner();
        case SQL_IN_NEXT_TASK -> job.flink("scenario.unchained-source", "true");
        case LEGACY_WITH_ASSIGNER -> job.legacyAssigner();
        case LEGACY_AFTER_SHUFFLE -> job.legacyAssigner().shuffledAssigner();
        default -> job;
      };
    }
  }

  @OnFlink(
      cases = "SOURCE",
      legacyCases = {"LEGACY", "LEGACY_WITH_ASSIGNER", "LEGACY_AFTER_SHUFFLE"})
  void anOutageUnderTheJobsOwnIdleTimeout(FlinkVersion version, Layout layout) {
    Topic topic = topic("own", 2);
    LateCopies copies = LateCopies.create(kafka, topic);
    ScenarioRun run = withAgent(version, layout.reading(topic).flinkIdleness(ofSeconds(2)), KEEP);
    LiveTraffic flow = topic.flow(0, 1);
    run.awaitFiredThrough(flow.now());
    flow.hold(1);
    run.awaitFiredThrough(flow.now() + 3000);
    flow.release(1);

    assertLosesOnlyWhatIsCopied(run, copies, flow.now() + 2000);
  }

  /** More records than the source may hold, behind an assigner that is slower than it. */
  @OnFlink
  void afterAShuffleJustTheLateRecordsOfABacklogAreCopied(FlinkVersion version) {
    Topic topic = topic("backlog", 1);
    LateCopies copies = LateCopies.create(kafka, topic);
    long start = System.currentTimeMillis() - 600_000;
    List<Long> stragglers = LongStream.range(0, 40).mapToObj(i -> start - 60_000 + i).toList();
    for (int i = 0; i < stragglers.size(); i++) {
      topic.fill(start + 1000L * i, ofMillis(1), 999, 0);
      topic.send(0, stragglers.get(i));
    }
    ScenarioRun run =
        withAgent(
            version,
            Layout.AFTER_SHUFFLE.reading(topic).chainedWork(Duration.ofNanos(200_000)),
            KEEP);
    run.awaitCaughtUp();
    run.awaitReports(says("keepsLate", true).and(report -> !report.has("unsupported")));
    Wait.eventually("the copies")
        .untilAsserted(() -> assertThat(copies.times()).isEqualTo(stragglers));

    run.retune();
    run.awaitReports(report -> !report.has("keepsLate"));
    topic.send(0, start - 1000);
    run.awaitCaughtUp();
    run.retune(KEEP);
    run.awaitReports(says("keepsLate", true));
    topic.send(0, start - 2000);
    Wait.until("a copy once it is on again", () -> copies.times().contains(start - 2000));
    assertThat(copies.times()).hasSize(stragglers.size() + 1);
  }

  @OnFlink(
      cases = {"AFTER_SHUFFLE", "SQL_IN_NEXT_TASK"},
      legacyCases = "LEGACY")
  void stragglersAreCopiedBeforeASavepointAndAfterARescale(FlinkVersion version, Layout layout) {
    Topic topic = topic("stragglers", 2);
    LateCopies copies = LateCopies.create(kafka, topic);
    Scenario scenario = layout.reading(topic);
    ScenarioRun before = withAgent(version, scenario, KEEP);
    LiveTraffic flow = topic.flow(0, 1);
    before.awaitFiredThrough(flow.now());
    topic.fill(flow.now() - 60_000, ofMillis(1), 5, 0);
    before.awaitFiredThrough(flow.now());
    String savepoint =
        layout == Layout.LEGACY
            ? before.job().cancelWithSavepoint()
            : before.job().stopWithSavepoint();
    assertThat(copies.times()).hasSizeGreaterThanOrEqualTo(5);
    scenario.parallelism(3).flinkIdleness(ofSeconds(5));
    ScenarioRun after = restore(SharedServers.withAgent(version), before, savepoint);
    after.awaitFiredThrough(flow.now());
    topic.fill(flow.now() - 120_000, ofMillis(1), 5, 1);
    assertLosesOnlyWhatIsCopied(after, copies, flow.now() + 2000);
  }

  /** SQL's windows keep their watermark over a restore, and sources do not. */
  @OnFlink
  void anOutageThatEndsBetweenASavepointAndARescale(FlinkVersion version) {
    Topic topic = topic("rescaled", 2);
    LateCopies copies = LateCopies.create(kafka, topic);
    Scenario scenario = Scenario.of(Api.SQL, topic).parallelism(2);
    ScenarioRun before = withAgent(version, scenario, IDLE, KEEP);
    LiveTraffic flow = topic.flow(0, 1);
    before.awaitFiredThrough(flow.now());
    flow.hold(1);
    before.awaitFiredThrough(flow.now() + 3000);
    String savepoint = before.job().stopWithSavepoint();
    long stopped = flow.now();
    flow.release(1);
    scenario.parallelism(3);

    ScenarioRun after = restore(SharedServers.withAgent(version), before, savepoint);
    assertLosesOnlyWhatIsCopied(after, copies, flow.now() + 2000);
    assertThat(copies.times())
        .as("what came while the job was down")
        .allMatch(time -> time < stopped);
  }

  @OnFlink(
      cases = {
        "SQL, 1, false",
        "SOURCE, 1, false",
        "AFTER_SHUFFLE, 1, true",
        "AFTER_SHUFFLE, 2, false"
      },
      legacyCases = "LEGACY_AFTER_SHUFFLE, 2, false")
  void aTaskManagerIsKilledAmongLateRecords(
      FlinkVersion version, Layout layout, int taskManagers, boolean unaligned) {
    Topic topic = topic("killed", 2);
    FlinkCluster flink = closeLater(FlinkCluster.withAgent(version));
    LateCopies copies = LateCopies.create(kafka, topic);
    IntStream.range(1, taskManagers).forEach(more -> flink.startTaskManagerWithAgent());
    ScenarioRun run = flink.run(recovering(layout.reading(topic), unaligned).settings(IDLE, KEEP));
    LiveTraffic flow = topic.flow(0, 1);
    run.awaitFiredThrough(flow.now());
    // Two for each live record, or a round-robin shuffle could give one assigner only stragglers.
    LiveTraffic stragglers = topic.flow(Duration.ofMinutes(-10), 0, 0, 1, 1);
    Wait.until("some copies", () -> copies.times().size() > 40);
    run.job().awaitCheckpoint();
    assertThat(run.job().lastCheckpointIsUnaligned()).isEqualTo(unaligned);

    flink.taskManagers().values().iterator().next().close();
    flink.startTaskManagerWithAgent();
    run.awaitFiredThrough(flow.now());
    stragglers.close();

    assertLosesOnlyWhatIsCopied(run, copies, flow.now() + 2000);
  }

  /**
   * The checkpoint holds watermarks that were on their way to the window, and the restored source
   * knows nothing of them. The control shows that they do make the straggler late.
   */
  @OnFlink
  void aStragglerComesFirstAfterAnUnalignedCheckpoint(FlinkVersion version) {
    Topic topic = topic("in_flight", 1);
    FlinkCluster flink = closeLater(FlinkCluster.withAgent(version));
    LateCopies copies = LateCopies.create(kafka, topic);
    Supplier<Scenario> slow =
        () ->
            recovering(
                Scenario.of(Api.SOURCE, topic).downstreamWork(ofMillis(400)).fastOnceRestored(),
                true);
    FlinkCluster plain = closeLater(FlinkCluster.withoutAgent(version));
    ScenarioRun control = plain.run(slow.get());
    ScenarioRun run = flink.run(slow.get().settings(KEEP));
    long start = System.currentTimeMillis() - 600_000;
    topic.fill(start, ofMillis(50), 600, 0);
    // The source emits this watermark after its last record, so it queues up behind them all.
    long lastWatermark = start + 599 * 50 - 1001;
    List.of(control, run).forEach(it -> it.awaitMetric(".currentOutputWatermark", lastWatermark));
    killWithDataInFlight(plain, control);
    killWithDataInFlight(flink, run);

    long straggler = start - 60_000;
    topic.send(0, straggler);
    topic.send(0, start + 60_000);
    plain.startTaskManager(Child.FRUGAL);
    flink.startTaskManagerWithAgent();

    assertThat(control.awaitFiredThrough(start + 29_000).counted())
        .as("the control's windows")
        .doesNotContainKey(Window.endOf(straggler));
    WindowCounts counts = run.awaitFiredThrough(start + 599 * 50);
    assertThat(counts.total()).isEqualTo(601);
    Wait.eventually("the straggler, in its window or as a copy")
        .untilAsserted(() -> assertThat(copies.windowsWithRecordsGone(counts)).isEmpty());
  }

  /**
   * The checkpoint holds a subtask's idle status. The restored source considers itself active, so
   * it never withdraws that status, and the control loses the subtask's records. The source must
   * not time out again while its consumer starts, because its first record would then withdraw the
   * status.
   */
  @OnFlink
  void anUnalignedCheckpointHoldsASubtasksIdleStatus(FlinkVersion version) {
    Topic topic = topic("idle_in_flight", 2);
    FlinkCluster flink = closeLater(FlinkCluster.withAgent(version));
    LateCopies copies = LateCopies.create(kafka, topic);
    Duration idle = ofSeconds(3);
    Supplier<Scenario> slow =
        () ->
            recovering(
                Scenario.of(Api.SOURCE, topic)
                    .parallelism(2)
                    .flinkIdlenessUntilFailover(idle)
                    .downstreamWork(ofMillis(200))
                    .fastOnceRestored(),
                true);
    FlinkCluster plain = closeLater(FlinkCluster.withoutAgent(version));
    ScenarioRun control = plain.run(slow.get());
    ScenarioRun run = flink.run(slow.get().settings(KEEP));
    topic.fill(System.currentTimeMillis() - 600_000, ofMillis(1), 1500, 1);
    List.of(control, run).forEach(it -> it.awaitMetric(".numRecordsOut", 1500));
    Wait.sleep(idle.multipliedBy(2));
    killWithDataInFlight(plain, control);
    killWithDataInFlight(flink, run);

    topic.flow(0);
    LiveTraffic behind = topic.flow(Duration.ofMinutes(-1), 1);
    plain.startTaskManager(Child.FRUGAL);
    flink.startTaskManagerWithAgent();

    List.of(control, run).forEach(it -> it.awaitFiredThrough(behind.now()));
    long until = behind.now() + 2000;
    WindowCounts counts = run.awaitFiredThrough(until);
    assertThat(counts.total()).isGreaterThan(1500);
    Wait.eventually("each record, in its window or as a copy")
        .untilAsserted(() -> assertThat(copies.windowsWithRecordsGone(counts)).isEmpty());
    control.assertLoses(until);
  }

  private static void killWithDataInFlight(FlinkCluster flink, ScenarioRun run) {
    run.job().awaitCheckpoint();
    flink.taskManagers().values().iterator().next().close();
    assertThat(run.job().bytesInFlightAtCheckpoint()).isPositive();
  }

  private static Scenario recovering(Scenario job, boolean unaligned) {
    return job.flink("execution.checkpointing.interval", "500ms")
        .flink("execution.checkpointing.unaligned.enabled", "" + unaligned)
        .flink("restart-strategy.type", "fixed-delay")
        .flink("restart-strategy.fixed-delay.attempts", "100");
  }

  /** This happens while the agent is rolled out. The source stops waiting for that assigner. */
  @Test
  void anAssignerOnATaskManagerWithoutTheAgentHoldsUpNoSavepoint() {
    Topic topic = topic("unanswered", 2);
    FlinkCluster flink = closeLater(FlinkCluster.withAgent(FlinkVersion.V2_2));
    flink.startTaskManager(Child.FRUGAL);
    LateCopies copies = LateCopies.create(kafka, topic);
    ScenarioRun run = flink.run(Layout.AFTER_SHUFFLE.reading(topic).settings(KEEP));
    assertThat(run.job().taskManagersOfSource()).doesNotHaveDuplicates();
    LiveTraffic flow = topic.flow(0, 1);
    run.awaitFiredThrough(flow.now());

    // Each subtask of the assigner gets some from each of the source's.
    long straggler = flow.now() - 60_000;
    topic.fill(straggler, ofMillis(1), 10, 0, 1);
    WindowCounts counts = run.awaitFiredThrough(flow.now() + 2000);
    run.job().stopWithSavepoint();
    assertThat(counts.lost()).isGreaterThanOrEqualTo(20);
    assertThat(copies.times()).filteredOn(time -> time < straggler + 10).hasSizeBetween(1, 10);
  }

  @OnFlink
  void itIsRefusedWhereThePatternWouldReadTheCopies(FlinkVersion version) {
    Topic topic = topic("pattern", 1);
    LateCopies copies = LateCopies.create(kafka, topic);
    topic.send(0, System.currentTimeMillis());
    topic.fill(System.currentTimeMillis() - 60_000, ofMillis(1), 5, 0);
    ScenarioRun run =
        withAgent(version, Scenario.of(Api.SOURCE, topic).alsoReading(copies.late(), true), KEEP);
    run.awaitCaughtUp();
    run.awaitReports(says("unsupported/late-records", "LateTopicSubscribed"));

    assertThat(copies.times()).isEmpty();
  }

  @OnFlink
  void theManualsSqlFindsWhatWasLateAndCorrectsItsWindows(FlinkVersion version) {
    Topic topic = topic("manual", 2);
    LateCopies copies = LateCopies.create(kafka, topic);
    ScenarioRun run = withAgent(version, Scenario.of(Api.SQL, topic).parallelism(2), KEEP);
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

  private static List<String> runManualsSql(FlinkVersion version, Topic topic) {
    String orders =
        """
        CREATE TABLE orders (kind STRING, ts BIGINT, order_time AS TO_TIMESTAMP_LTZ(ts, 3), WATERMARK FOR order_time AS order_time - INTERVAL '5' SECOND)
        WITH ('connector' = 'kafka', 'topic' = '%s', 'properties.bootstrap.servers' = '%s', 'scan.startup.mode' = 'earliest-offset', 'format' = 'json');
        """
            .formatted(topic.name(), topic.bootstrapServers());
    String example =
        Project.read(Project.ROOT.resolve("docs/guides/late-records.md")).split("```(sql)?", -1)[3];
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
