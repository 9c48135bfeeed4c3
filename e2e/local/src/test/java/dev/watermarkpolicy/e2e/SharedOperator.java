package dev.watermarkpolicy.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.watermarkpolicy.harness.FlinkJob;
import dev.watermarkpolicy.harness.ScenarioRun;
import dev.watermarkpolicy.standin.ApiServer;
import dev.watermarkpolicy.standin.AppliedPolicy;
import dev.watermarkpolicy.standin.AuditedJob;
import dev.watermarkpolicy.standin.OperatorProcess;

/** One operator, on the stand-in API server, for all tests of diagnoses. It ends with this JVM. */
final class SharedOperator {

  private static final ApiServer API = new ApiServer();

  static {
    var unused = new OperatorProcess(API);
  }

  private SharedOperator() {}

  static AuditedJob watch(ScenarioRun run, String fields) {
    return watch(run.job(), fields);
  }

  static AuditedJob watch(FlinkJob job, String fields) {
    return AuditedJob.of(API, job, fields);
  }

  /**
   * Starts to watch a job that shows its symptom, and returns the text of what three polls find.
   */
  static String withinThreePolls(ScenarioRun run, String fields, String... diagnoses) {
    try (AuditedJob job = watch(run, fields)) {
      return withinThreePolls(job, diagnoses);
    }
  }

  static String withinThreePolls(AuditedJob job, String... diagnoses) {
    job.window().allow(3);
    return job.awaitDiagnoses(diagnoses);
  }

  /** Watches a job for six polls, and until its Healthy condition has this reason. */
  static void assertNoAlarm(ScenarioRun run, String fields, String reason) {
    // Without an idle timeout, the policy itself would be over its budget.
    try (AuditedJob job = watch(run, fields + ", watermark: {idleTimeout: 2s}")) {
      job.window().allow(Integer.MAX_VALUE);
      AppliedPolicy policy = job.policy();
      policy.await(
          reason,
          () ->
              job.window().polls() > 6
                  && policy.condition("Healthy").path("reason").asText().equals(reason));
      assertThat(job.diagnoses())
          .as(policy.status().toString())
          .noneMatch(found -> found.endsWith("!"));
      assertThat(policy.events()).noneMatch(event -> event.path("type").asText().equals("Warning"));
    }
  }
}
