package dev.watermarkpolicy.e2e;

import com.fasterxml.jackson.databind.JsonNode;
import dev.watermarkpolicy.harness.Api;
import dev.watermarkpolicy.harness.FlinkVersion;
import dev.watermarkpolicy.harness.LiveTraffic;
import dev.watermarkpolicy.harness.Scenario;
import dev.watermarkpolicy.harness.ScenarioRun;
import dev.watermarkpolicy.harness.SharedServers;
import dev.watermarkpolicy.harness.Topic;
import dev.watermarkpolicy.kit.Wait;
import dev.watermarkpolicy.standin.ApiServer;
import dev.watermarkpolicy.standin.AppliedPolicy;
import dev.watermarkpolicy.standin.AuditedJob;
import dev.watermarkpolicy.standin.Kind;
import dev.watermarkpolicy.standin.OperatorProcess;
import dev.watermarkpolicy.standin.SessionCluster;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Two jobs of one session cluster, all of whose sources have the same name. */
class SessionJobsIT {
  @ParameterizedTest
  @MethodSource("dev.watermarkpolicy.harness.FlinkVersion#underTest")
  void eachJobAndEachTopicFollowsItsOwnSettingsFromItsFirstRecord(FlinkVersion version) {
    try (ApiServer api = new ApiServer();
        OperatorProcess operator = new OperatorProcess(api);
        SessionCluster cluster = new SessionCluster(api, version);
        Topic orders = SharedServers.kafka().topic("orders", 2);
        Topic clicks = SharedServers.kafka().topic("clicks", 2)) {
      Stream.of("first", "second", "bystander").forEach(cluster::declare);
      AppliedPolicy first = apply(api, "first", "watermark: {outOfOrderness: 2s, idleTimeout: 2s}");
      AppliedPolicy second =
          apply(
              api,
              "second",
              "watermark: {idleTimeout: 3s}, sources: [{topic: 'orders_*', outOfOrderness: 4s}, {topic: 'clicks_*', outOfOrderness: 5s}]");
      cluster.start(operator, "first", "second");
      LiveTraffic flow = orders.flow(0);
      clicks.flow(0);

      ScenarioRun one =
          cluster.submit("first", Scenario.of(Api.SOURCE, orders).sourcesNamed("Kafka Source"));
      ScenarioRun two =
          cluster.submit(
              "second",
              Scenario.of(Api.SOURCE, orders).unitedWith(clicks).sourcesNamed("Kafka Source"));
      ScenarioRun control =
          cluster.submit("bystander", Scenario.of(Api.SOURCE, orders).sourcesNamed("Kafka Source"));

      // Nothing knows the jobs' ids yet, as just after a resubmission.
      Runs.assertExactThrough(one, flow.now());
      Runs.assertExactThrough(two, flow.now());
      Runs.assertStalled(control);
      cluster.recordId("first", one);
      cluster.recordId("second", two);
      first.awaitTarget(target -> isEffectiveWith(target, "2s"));
      second.awaitTarget(target -> isEffectiveWith(target, "4s", "5s"));
      Wait.until(
          "its own health",
          () ->
              api.get(Kind.REPORT, "first.sessionjob")
                  .at("/report/healthy")
                  .asText()
                  .equals("True"));

      // It was submitted with no mark, and is found by its id.
      cluster.recordId("bystander", control);
      apply(api, "bystander", "watermark: {idleTimeout: 2s}")
          .awaitTarget(target -> isEffectiveWith(target, "1s"));
      Runs.assertExactThrough(control, flow.now());
    }
  }

  private static AppliedPolicy apply(ApiServer api, String job, String fields) {
    return AuditedJob.apply(
        api,
        job,
        "targetRefs: [{kind: FlinkSessionJob, name: %s}], latencyBudget: 90s, %s"
            .formatted(job, fields));
  }

  private static boolean isEffectiveWith(JsonNode target, String... bounds) {
    return target.path("state").asText().equals("Effective")
        && Set.copyOf(target.path("sources").findValuesAsText("outOfOrderness"))
            .equals(Set.of(bounds));
  }
}
