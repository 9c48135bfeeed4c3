package dev.watermarkpolicy.e2e;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.watermarkpolicy.harness.Api;
import dev.watermarkpolicy.harness.Scenario;
import dev.watermarkpolicy.harness.SharedServers;
import dev.watermarkpolicy.harness.Topic;
import dev.watermarkpolicy.kit.Wait;
import dev.watermarkpolicy.standin.ApiServer;
import dev.watermarkpolicy.standin.AppliedPolicy;
import dev.watermarkpolicy.standin.AuditedJob;
import dev.watermarkpolicy.standin.DeployedJob;
import dev.watermarkpolicy.standin.Example;
import dev.watermarkpolicy.standin.Kind;
import dev.watermarkpolicy.standin.Manifests;
import dev.watermarkpolicy.standin.OperatorProcess;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One selector policy of 3 s meets a job that is created after it, and is coded with 30 s. */
class TrialIT {
  @ParameterizedTest
  @CsvSource({"v1_20, SQL", "v2_2, SOURCE"})
  void aSourceThatNeedsItsBoundKeepsItAndOneThatDoesNotFollowsThePolicy(String version, Api form) {
    try (ApiServer api = new ApiServer();
        OperatorProcess operator = new OperatorProcess(api);
        Topic devices = SharedServers.kafka().topic("devices", 2);
        Topic orders = SharedServers.kafka().topic("orders", 2)) {
      AppliedPolicy policy =
          AuditedJob.apply(
              api,
              "all",
              "selector: {}, latencyBudget: 20s, trial: 6s, watermark: {outOfOrderness: 3s, idleTimeout: 10s}");
      Scenario scenario =
          Scenario.of(form, devices).unitedWith(orders).parallelism(2).bound(ofSeconds(30));
      try (DeployedJob job = new DeployedJob(api, Example.running("two", version, scenario))) {
        policy.awaitTarget(target -> target.path("state").asText().equals("Injected"));
        job.start(operator);
        devices.flow(0, 1);
        devices.flow(ofSeconds(-10), 0, 1);
        orders.flow(0, 1);

        policy.awaitTarget(
            target ->
                target.path("reason").asText().equals("WouldLoseRecords")
                    && target
                        .path("sources")
                        .findValuesAsText("outOfOrderness")
                        .equals(List.of("30s", "3s")));
        assertThat(policy.target().path("message").asText())
            .contains(
                "source " + scenario.name() + " keeps its bound of 30s",
                "the smallest that would do");
        assertThat(policy.condition("WithinBudget").path("status").asText()).isEqualTo("False");
        assertThat(dropped(job)).isZero();
        assertThat(job.job().state()).isEqualTo("RUNNING");
        assertThat(job.spec().has("restartNonce")).isFalse();

        // The control: with no trial, the same policy loses records.
        api.edit(Kind.POLICY, "all", resource -> resource.withObject("/spec").put("trial", "0s"));
        job.job().await(() -> "a dropped record", () -> dropped(job) > 0);
      }
    }
  }

  @Test
  void aTrialAndItsVerdictOutliveRestartsOfTheOperatorAndTheJob() {
    try (ApiServer api = new ApiServer();
        Topic devices = SharedServers.kafka().topic("devices", 1);
        Topic orders = SharedServers.kafka().topic("orders", 1);
        DeployedJob needs =
            new DeployedJob(
                api,
                Example.running(
                    "needs",
                    "v2_2",
                    Scenario.of(Api.SOURCE, devices).bound(Duration.ofMinutes(10))));
        DeployedJob spares =
            new DeployedJob(
                api,
                Example.running(
                    "spares",
                    "v2_2",
                    Scenario.of(Api.SOURCE, orders).bound(Duration.ofHours(1))))) {
      AppliedPolicy policy =
          AuditedJob.apply(
              api,
              "all",
              "selector: {}, latencyBudget: 20s, trial: 20s, watermark: {outOfOrderness: 3s, idleTimeout: 10s}");
      devices.flow(0);
      devices.flow(Duration.ofMinutes(-9), 0);
      orders.flow(0);
      try (OperatorProcess first = new OperatorProcess(api)) {
        Wait.until("the keys", () -> policy.status().at("/counts/Injected").asInt() == 2);
        needs.start(first);
        spares.start(first);
        Wait.until("some progress", () -> trialMillis(api) > 0);
      }
      long progress = trialMillis(api);
      String firstJob = spares.job().id();

      try (OperatorProcess second = new OperatorProcess(api)) {
        assertThat(trialMillis(api))
            .matches(millis -> millis >= progress || millis == 0, "goes on, or has passed");
        Wait.until(
            "both verdicts",
            () -> verdicts(policy).equals(List.of("WouldLoseRecords 10m", "Effective 3s")));
        assertThat(spares.job().id()).isEqualTo(firstJob);
        assertThat(dropped(needs) + dropped(spares)).isZero();

        spares.suspend();
        spares.start(second);
        Wait.until(
            "its first report",
            () -> spares.job().reports().stream().anyMatch(report -> report.has("settings")));
        assertThat(spares.job().reports()).allMatch(Runs.says("outOfOrdernessMs", 3000));
      }
    }
  }

  private static long trialMillis(ApiServer api) {
    String stored =
        api.get(Kind.CONFIG_MAP, "spares-watermark-policy")
            .at("/metadata/annotations/watermarkpolicy.dev~1ledger")
            .asText();
    return Manifests.parse(stored).at("/trials/0/seen/millis").asLong();
  }

  private static List<String> verdicts(AppliedPolicy policy) {
    return policy
        .status()
        .path("targets")
        .valueStream()
        .map(
            target ->
                target.path("reason").asText()
                    + " "
                    + target.at("/sources/0/outOfOrderness").asText())
        .toList();
  }

  private static long dropped(DeployedJob job) {
    Collection<String> counters =
        job.job().metrics(name -> name.endsWith("numLateRecordsDropped")).values();
    assertThat(counters).isNotEmpty();
    return counters.stream().mapToLong(Long::parseLong).sum();
  }
}
