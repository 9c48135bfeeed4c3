package dev.watermarkpolicy.e2e;

import static dev.watermarkpolicy.e2e.Explaining.ROOMY;
import static dev.watermarkpolicy.e2e.Explaining.TIGHT;
import static dev.watermarkpolicy.e2e.Explaining.untilProblem;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.watermarkpolicy.harness.FlinkCluster;
import dev.watermarkpolicy.harness.FlinkVersion;
import dev.watermarkpolicy.harness.LateCopies;
import dev.watermarkpolicy.harness.LiveTraffic;
import dev.watermarkpolicy.harness.Result;
import dev.watermarkpolicy.harness.ScenarioRun;
import dev.watermarkpolicy.harness.Shape;
import dev.watermarkpolicy.harness.SharedServers;
import dev.watermarkpolicy.harness.Topic;
import dev.watermarkpolicy.kit.Wait;
import dev.watermarkpolicy.standin.Explained;
import dev.watermarkpolicy.standin.RenderedPolicy;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * For each shape of job: no alarm while it is healthy, then a fault that {@code explain} names, and
 * then the fix that {@code explain} offers.
 */
class ShapesIT extends FlinkFixture {
  private static final int LATE = 25;
  private static final String KEEP = "late-records=Keep";

  /** The flag says whether the whole right source falls silent, or one partition of the left. */
  @OnFlink(
      cases = {
        "SESSIONS, false",
        "TIMERS, false",
        "WINDOW_BESIDE_TIMERS, false",
        "CEP, false",
        "BROADCAST, false",
        "ASSIGNER, false",
        "SQL_OVER, false",
        "SQL_STATEMENT_SET, false",
        "UNION, true",
        "INTERVAL_JOIN, true",
        "SQL_INTERVAL_JOIN, true",
        "SQL_WINDOW_JOIN, true",
        "SQL_TEMPORAL_JOIN, true"
      })
  void silenceIsNamedAndCuredAndLateRecordsAreCounted(
      FlinkVersion version, Shape shape, boolean wholeSource) {
    ScenarioRun run = shape(version, shape);
    LiveTraffic flowing = run.left().flow(0);
    LiveTraffic second = run.left().flow(1);
    LiveTraffic right = run.right().flow(0, 1);
    assertThat(Explaining.assertNoAlarm(run).exitCode()).isZero();

    (wholeSource ? right : second).close();
    Explaining.outlastBudget();
    Explained stalled =
        untilProblem(
            run,
            TIGHT,
            "PartitionSilent",
            wholeSource
                ? "source " + run.right().name() + ": all its partitions"
                : run.left().name() + "-1 is silent");

    RenderedPolicy.follow(run, stalled);
    Explaining.untilHealthy(run);
    Explaining.assertExact(run, flowing.now());

    LateCopies copies = LateCopies.create(SharedServers.kafka(), run.left());
    followAdviceAndKeepLateRecords(run, stalled);
    Explaining.assertExact(run, flowing.now());
    Explaining.untilHealthy(run);
    assertStragglersAreCountedAndCopied(run, copies);

    run.retune(run.left(), "idle-timeout=1s", KEEP);
    run.left().flow(1);
    run.awaitReport("the shorter timeout", Runs.says("idleTimeoutMs", 1000));
    assertAnOutageLosesOnlyWhatIsCopied(run, shape, flowing, copies);
  }

  /** Each source gets the advice that the stalled job had for it, or else the fix's timeout. */
  private static void followAdviceAndKeepLateRecords(ScenarioRun run, Explained stalled) {
    String cured = stalled.cures().get(0).at("/spec/watermark/idleTimeout").asText();
    assertThat(stalled.job().path("sources").findValuesAsText("reason")).contains("Recommended");
    for (Topic source : List.of(run.left(), run.right())) {
      JsonNode advice = stalled.adviceFor(source.name());
      assertThat(advice.has("outOfOrderness")).as("a bound from so few records").isFalse();
      run.retune(
          source,
          "idle-timeout=" + advice.path("idleTimeout").asText(cured),
          "late-records=" + (source == run.left() ? "Keep" : "Drop"));
    }
    awaitKeeping(run);
  }

  private static void awaitKeeping(ScenarioRun run) {
    run.awaitReport("late records to be kept", report -> report.has("keepsLate"));
  }

  private static LateCopies keepLateRecords(ScenarioRun run, String... otherSettings) {
    LateCopies copies = LateCopies.create(SharedServers.kafka(), run.left());
    run.retune(
        run.left(),
        Stream.concat(Stream.of(KEEP), Stream.of(otherSettings)).toArray(String[]::new));
    awaitKeeping(run);
    return copies;
  }

  private static void assertStragglersAreCountedAndCopied(ScenarioRun run, LateCopies copies) {
    assertThat(copies.times()).as("copies of healthy traffic").isEmpty();
    assertStragglersAreCounted(run);
    Wait.until("the stragglers' copies", () -> copies.times().size() == LATE);
  }

  private static void assertStragglersAreCounted(ScenarioRun run) {
    // In an even second, which the job of sessions keeps.
    run.left()
        .fill(
            (System.currentTimeMillis() - 3_600_000) / 2000 * 2000, Duration.ofMillis(1), LATE, 0);
    assertThat(Explaining.until(run, ROOMY, said -> said.lateRecords() >= LATE))
        .returns((long) LATE, Explained::lateRecords)
        .returns(List.of("LateRecordsDropped"), Explained::problems);
  }

  /** The second partition must keep flowing, so that the first is skipped during its outage. */
  private static void assertAnOutageLosesOnlyWhatIsCopied(
      ScenarioRun run, Shape shape, LiveTraffic flowing, LateCopies copies) {
    long from = flowing.now();
    flowing.hold(0);
    Wait.sleep(Duration.ofSeconds(5));
    flowing.release(0);
    if (shape == Shape.SQL_TEMPORAL_JOIN) {
      // The table's last version is older than these rows, so they are joined although they are
      // late.
      assertThat(
              Explaining.until(run, ROOMY, said -> said.reasons().contains("LateRecordsAccepted"))
                  .lateRecords())
          .isEqualTo(LATE);
      return;
    }
    // Two-phase windows have no count of records, but their results tell what they lack.
    long dropped;
    if (shape == Shape.SQL_STATEMENT_SET) {
      long until = flowing.now();
      Wait.until(
          "the outage's windows",
          () ->
              run.results(until + 3000).stream().filter(it -> it.time() > until + 2000).count()
                  >= 2);
      dropped = total(run.expected(until)) - total(run.results(until));
      assertThat(dropped).isGreaterThan(LATE);
      // The estimate includes what the open window still took: a second of records at most.
      // It misses what the window skipped since its last feedback: one watermark interval.
      assertThat(Explaining.until(run, ROOMY, said -> said.lateRecords() > LATE).lateRecords())
          .isBetween(dropped - 3, dropped + 20);
    } else {
      dropped = Explaining.until(run, ROOMY, said -> said.lateRecords() > LATE).lateRecords();
    }
    Wait.eventually("a copy of each record that was dropped")
        .until(() -> copies.times().size() >= dropped);
    assertThat(copies.times().stream().skip(LATE)).allMatch(time -> time > from - 2000);
  }

  private static long total(List<Result> counts) {
    return counts.stream().mapToLong(Result::value).sum();
  }

  @OnFlink
  void aControlStreamWithoutWatermarksIsCuredByNeverWait(FlinkVersion version) {
    ScenarioRun run = shape(version, Shape.BROADCAST_WITHOUT_WATERMARKS);
    LiveTraffic flowing = run.left().flow(0, 1);
    run.right().send(0, flowing.now());
    Explaining.outlastBudget();
    Explained stalled = untilProblem(run, TIGHT, "NoWatermark");
    assertThat(stalled.cures().get(0).at("/spec/sources/0").toString())
        .contains(run.right().name(), "neverWait");

    RenderedPolicy.follow(run, stalled);
    Explaining.untilHealthy(run);
    Explaining.assertExact(run, flowing.now());

    LateCopies copies = keepLateRecords(run, "idle-timeout=1s");
    assertStragglersAreCountedAndCopied(run, copies);
    assertAnOutageLosesOnlyWhatIsCopied(run, Shape.BROADCAST_WITHOUT_WATERMARKS, flowing, copies);
  }

  @OnFlink
  void anAssignerAfterAShuffleStallsOnlyWhenAllIsQuiet(FlinkVersion version) {
    ScenarioRun run = shape(version, Shape.ASSIGNER_AFTER_SHUFFLE);
    LiveTraffic flowing = run.left().flow(0);
    assertThat(Explaining.assertNoAlarm(run).job().path("worstWait").asText())
        .contains("within")
        .doesNotContain("for good");

    flowing.close();
    Explaining.outlastBudget();
    RenderedPolicy.follow(run, untilProblem(run, TIGHT, "AllPartitionsQuiet"));

    Explaining.untilHealthy(run);
    Explaining.assertExact(run, Long.MAX_VALUE);

    LiveTraffic again = run.left().flow(0, 1);
    LateCopies copies = keepLateRecords(run);
    Explaining.assertExact(run, again.now());
    assertStragglersAreCountedAndCopied(run, copies);
    assertAnOutageLosesOnlyWhatIsCopied(run, Shape.ASSIGNER_AFTER_SHUFFLE, again, copies);
  }

  @OnFlink
  void shortFilesAreCuredByAWatermarkForEachRecord(FlinkVersion version) {
    ScenarioRun run = shape(version, Shape.FILES);
    ScheduledExecutorService writer = Executors.newSingleThreadScheduledExecutor();
    try {
      var unused = writer.scheduleWithFixedDelay(() -> writeFile(run), 0, 1, TimeUnit.MILLISECONDS);
      Explaining.outlastBudget();
      RenderedPolicy.follow(run, untilProblem(run, TIGHT, "NoWatermark", "emit: PerEvent"));

      Explaining.assertExact(run, System.currentTimeMillis());
      Explaining.untilHealthy(run);
    } finally {
      writer.shutdownNow();
    }
    run.writeFile(
        LongStream.range(0, LATE)
            .map(line -> System.currentTimeMillis() - 3_600_000 + line)
            .toArray());
    assertThat(Explaining.until(run, ROOMY, said -> said.lateRecords() >= LATE).lateRecords())
        .isEqualTo(LATE);
  }

  /** Each is read before the next is written, since Flink reads a batch of files in any order. */
  private static void writeFile(ScenarioRun run) {
    run.writeFile(System.currentTimeMillis());
    run.job()
        .await(
            () -> "the file to be read", () -> run.job().recordsRead() == run.left().sent().size());
  }

  @OnFlink(legacyCases = {"true", "false"})
  void aLegacyConsumersStallIsNamedAndNoSettingIsOffered(FlinkVersion version, boolean agent) {
    FlinkCluster flink = SharedServers.flink(version, agent);
    ScenarioRun run = closeLater(flink.run(scenario(Shape.LEGACY_CONSUMER)));
    LiveTraffic flowing = run.left().flow(0);
    LiveTraffic second = run.left().flow(1);
    assertThat(Explaining.assertNoAlarm(run).exitCode()).isZero();

    second.close();
    Explaining.outlastBudget();
    Explained stalled =
        untilProblem(
            run,
            TIGHT,
            "PartitionSilent",
            run.left().name() + "-1 is silent",
            "no setting reaches");
    assertThat(stalled.cures()).isEmpty();

    run.left().flow(1);
    Explaining.untilHealthy(run);
    Explaining.assertExact(run, flowing.now());
    if (agent) {
      assertStragglersAreCountedAndCopied(run, keepLateRecords(run));
    } else {
      assertStragglersAreCounted(run);
    }
  }
}
