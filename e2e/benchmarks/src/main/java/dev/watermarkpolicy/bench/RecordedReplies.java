package dev.watermarkpolicy.bench;

import dev.watermarkpolicy.harness.Api;
import dev.watermarkpolicy.harness.FlinkCluster;
import dev.watermarkpolicy.harness.FlinkVersion;
import dev.watermarkpolicy.harness.KafkaBroker;
import dev.watermarkpolicy.harness.Scenario;
import dev.watermarkpolicy.harness.ScenarioRun;
import dev.watermarkpolicy.harness.Topic;
import dev.watermarkpolicy.standin.ApiServer;
import dev.watermarkpolicy.standin.AuditedJob;
import dev.watermarkpolicy.standin.OperatorProcess;
import dev.watermarkpolicy.standin.SingleJobProxy;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A real job's replies to the operator, poll by poll. They carry Flink's own clock, so they can be
 * played at any time.
 */
record RecordedReplies(List<Map<String, String>> polls) {

  /** More than a run of the benchmark asks for. */
  static final int POLLS = 24;

  private static final String BUDGETS = "mode: Audit, latencyBudget: 20s";

  /**
   * Records a healthy job with the agent, and one without it that a silent partition has stalled.
   */
  static List<RecordedReplies> record() {
    FlinkVersion version = FlinkVersion.V2_2;
    try (KafkaBroker kafka = KafkaBroker.start();
        FlinkCluster withAgent = FlinkCluster.withAgent(version);
        FlinkCluster plain = FlinkCluster.withoutAgent(version);
        Topic topic = kafka.topic("orders", 8);
        ApiServer api = new ApiServer();
        OperatorProcess operator = new OperatorProcess(api)) {
      topic.fill(
          System.currentTimeMillis() - 60_000, Duration.ofMillis(10), 1500, 0, 1, 2, 3, 4, 5, 6, 7);
      ScenarioRun healthy =
          withAgent.run(Scenario.of(Api.SOURCE, topic).parallelism(4).settings("idle-timeout=2s"));
      ScenarioRun stalled = plain.run(Scenario.of(Api.SOURCE, topic).parallelism(4));
      stalled.awaitCaughtUp();
      healthy.awaitFiredThrough(topic.flow(0, 1, 2, 3, 4, 5, 6).now() + 2000);
      try (AuditedJob first = AuditedJob.of(api, healthy.job(), BUDGETS);
          AuditedJob second = AuditedJob.of(api, stalled.job(), BUDGETS)) {
        List<SingleJobProxy> windows = List.of(first.window(), second.window());
        windows.forEach(window -> window.allow(POLLS + 1));
        operator
            .process()
            .await(
                "the recording",
                () -> windows.stream().allMatch(window -> window.polls().size() > POLLS));
        return windows.stream()
            .map(window -> new RecordedReplies(window.polls().subList(0, POLLS)))
            .toList();
      }
    }
  }

  /**
   * Names are not listed at every poll, so a request that this one lacks takes the nearest reply.
   */
  @Nullable String reply(int poll, String request) {
    return IntStream.range(0, polls.size())
        .boxed()
        .filter(other -> polls.get(other).containsKey(request))
        .min(Comparator.comparing(other -> Math.abs(other - poll)))
        .map(nearest -> polls.get(nearest).get(request))
        .orElse(null);
  }
}
