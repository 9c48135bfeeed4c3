package dev.watermarkpolicy.kubernetes;

import static dev.watermarkpolicy.kit.Wait.eventually;

import dev.watermarkpolicy.kit.Child;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.batch.v1.JobStatusBuilder;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** Stands in for the Job controller while Helm waits for a hook. */
final class HookRunner {
  private HookRunner() {}

  /** Runs the next new Job of the namespace, records how it ended, and returns its log. */
  static String runNext(ControlPlane cluster, String namespace) {
    var jobs = cluster.client().batch().v1().jobs().inNamespace(namespace);
    Job job =
        eventually("a hook's Job")
            .until(
                () ->
                    jobs.list().getItems().stream()
                        .filter(found -> found.getStatus().getStartTime() == null)
                        .findFirst(),
                found -> found.isPresent())
            .orElseThrow();
    PodSpec pod = job.getSpec().getTemplate().getSpec();
    Child container = new StandInKubelet(cluster, namespace, pod).run(pod.getContainers().get(0));
    boolean passed = container.exitCode() == 0;

    String now = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
    JobStatusBuilder status = new JobStatusBuilder().withStartTime(now);
    if (passed) {
      status.withSucceeded(1).withCompletionTime(now);
    } else {
      status.withFailed(1);
    }
    for (String type :
        passed ? List.of("SuccessCriteriaMet", "Complete") : List.of("FailureTarget", "Failed")) {
      status
          .addNewCondition()
          .withType(type)
          .withStatus("True")
          .withReason(passed ? "CompletionsReached" : "BackoffLimitExceeded")
          .endCondition();
    }
    job.setStatus(status.build());
    jobs.resource(job).updateStatus();
    return container.output();
  }
}
