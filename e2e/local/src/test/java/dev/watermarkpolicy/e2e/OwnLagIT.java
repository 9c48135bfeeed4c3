package dev.watermarkpolicy.e2e;

import static dev.watermarkpolicy.e2e.Explaining.TIGHT;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.watermarkpolicy.harness.Api;
import dev.watermarkpolicy.harness.FlinkVersion;
import dev.watermarkpolicy.harness.LiveTraffic;
import dev.watermarkpolicy.harness.Scenario;
import dev.watermarkpolicy.harness.ScenarioRun;
import dev.watermarkpolicy.harness.Topic;
import dev.watermarkpolicy.kit.Project;
import java.nio.file.Path;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Records that waited in the log for the job are not blamed on a producer that sends in batches.
 * The jobs have no settings, so the agent can't ask the broker.
 */
class OwnLagIT extends FlinkFixture {
  /** No idle timeout that outlasts a pause of this length fits the tight budget. */
  private static final long TOO_LONG_MS = TIGHT * 1000L;

  private static final String TRAFFIC = ".watermarkPolicy.traffic";

  @OnFlink(cases = {"SOURCE, 2", "ASSIGNER, 4"})
  void theConsumerStartsSlowly(FlinkVersion version, Api api, int parallelism) {
    Topic topic = topic("slow_start", 4);
    Path gate = Project.newDirectory("gate").resolve("open");
    Scenario scenario = Scenario.of(api, topic).parallelism(parallelism).consumersGatedBy(gate);
    ScenarioRun run = withAgent(version, scenario);
    LiveTraffic traffic = topic.flow(0, 1, 2, 3);

    run.job()
        .await(
            "an old backlog",
            () -> topic.sent().stream().anyMatch(time -> traffic.now() - time > TOO_LONG_MS));
    Project.write(gate, "");

    assertOnlyTheProducersPauseCounts(run, traffic);
  }

  @OnFlink
  void theTaskIsTooSlowToReachEveryPartition(FlinkVersion version) {
    Topic topic = topic("slow_task", 4);
    Path slow = Project.newDirectory("slow").resolve("while-this-exists");
    ScenarioRun run =
        withAgent(version, job(Api.SOURCE, topic).chainedWorkWhile(slow, ofSeconds(1)));
    LiveTraffic traffic = topic.flow(0, 1, 2, 3);
    run.awaitFiredThrough(traffic.now());

    Project.write(slow, "");
    awaitSilenceOf(run, topic.name(), TOO_LONG_MS);
    Project.delete(slow);

    assertOnlyTheProducersPauseCounts(run, traffic);
  }

  @OnFlink
  void watermarkAlignmentPausesAPartition(FlinkVersion version) {
    Topic topic = topic("paused", 4);
    ScenarioRun run = withAgent(version, job(Api.SOURCE, topic).alignment(ofSeconds(3)));
    LiveTraffic traffic = topic.flow(0, 1, 2);
    LiveTraffic last = topic.flow(3);
    run.awaitFiredThrough(traffic.now());

    last.close();
    awaitSilenceOf(run, topic.name() + "-0", TOO_LONG_MS);
    topic.flow(3);

    run.awaitFiredThrough(traffic.now());
    assertThat(longest(run, OwnLagIT::pausesAndBatch)).isLessThan(TOO_LONG_MS);
  }

  private static void assertOnlyTheProducersPauseCounts(ScenarioRun run, LiveTraffic traffic) {
    Explaining.assertExact(run, traffic.now());

    traffic.hold(1);
    Explaining.outlastBudget();
    assertThat(Explaining.untilProblem(run, TIGHT, "PartitionSilent").diagnoses())
        .contains("idleTimeout")
        .doesNotContain("in batches");

    // The task must wait through half of the pause, even if its JVM stands still for some seconds.
    awaitSilenceOf(run, "", 2 * TOO_LONG_MS);
    traffic.release(1);
    run.job()
        .await(
            () -> "the producer's pause in " + run.job().gauges(TRAFFIC),
            () -> longest(run, OwnLagIT::pauses) >= TOO_LONG_MS);
  }

  private static void awaitSilenceOf(ScenarioRun run, String splitIdPrefix, long millis) {
    Function<JsonNode, Stream<JsonNode>> silences =
        gauge ->
            gauge
                .path("splits")
                .valueStream()
                .filter(split -> split.path("id").asText().startsWith(splitIdPrefix))
                .map(split -> split.path("silentMs"));
    run.job().await("a long silence", () -> longest(run, silences) > millis);
  }

  private static Stream<JsonNode> pauses(JsonNode gauge) {
    return gauge.path("pauses").findValues("silentMs").stream();
  }

  private static Stream<JsonNode> pausesAndBatch(JsonNode gauge) {
    return Stream.concat(pauses(gauge), Stream.of(gauge.path("batchMs")));
  }

  private static long longest(ScenarioRun run, Function<JsonNode, Stream<JsonNode>> durations) {
    return run.job().gauges(TRAFFIC).stream()
        .flatMap(durations)
        .mapToLong(JsonNode::asLong)
        .max()
        .orElse(0);
  }
}
