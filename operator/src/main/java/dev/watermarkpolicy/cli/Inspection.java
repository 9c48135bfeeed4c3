package dev.watermarkpolicy.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.watermarkpolicy.cli.Remark.Level;
import dev.watermarkpolicy.input.Input;
import dev.watermarkpolicy.input.Place;
import dev.watermarkpolicy.input.Resource;
import dev.watermarkpolicy.job.Deployment;
import dev.watermarkpolicy.plan.Offline;
import dev.watermarkpolicy.policy.Policy;
import dev.watermarkpolicy.policy.PolicySchema;
import dev.watermarkpolicy.report.Finding;
import dev.watermarkpolicy.report.Reason;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Puts the input to the planner, and ties each finding to its place in the files. */
final class Inspection {
  private final List<Policy> policies;
  private final Map<String, Resource> deployments = new HashMap<>();
  private final List<Remark> remarks = new ArrayList<>();

  Inspection(Input input) {
    input.problems().forEach(problem -> remarks.add(Remark.of(problem)));
    policies = input.policies().stream().map(policy -> Policy.read(policy.stored())).toList();
    List<Deployment> targets = input.deployments().stream().map(this::deployment).toList();
    List<Offline.Review> reviews = Offline.check(policies, targets);
    for (int i = 0; i < reviews.size(); i++) {
      review(input.policies().get(i), reviews.get(i));
    }
  }

  List<Remark> remarks() {
    return remarks;
  }

  int exitCode() {
    return remarks.stream().mapToInt(remark -> remark.level().exitCode()).max().orElse(0);
  }

  JsonNode render(Resource deployment) {
    return Offline.render(deployment.stored(), policies);
  }

  private Deployment deployment(Resource resource) {
    Deployment deployment = Deployment.read(resource.stored());
    deployments.put(deployment.namespace() + "/" + deployment.name(), resource);
    Finding obstacle = deployment.obstacle();
    if (obstacle != null && obstacle.reason() == Reason.MALFORMED_DEPLOYMENT) {
      remark(Level.ERROR, resource.place(obstacle.field()), obstacle);
    }
    return deployment;
  }

  private void review(Resource policy, Offline.Review review) {
    List<Finding> violations = PolicySchema.violations(policy.stored());
    for (Finding finding : review.findings()) {
      Level level = violations.contains(finding) ? Level.ERROR : levelOf(finding);
      remark(level, policy.place(finding.field()), finding);
    }
    review.targets().forEach((name, findings) -> findings.forEach(f -> onTarget(policy, name, f)));
    if (!review.refused()) {
      remarks.add(new Remark(Level.OK, policy.place(""), review.verdict().message()));
    }
  }

  /** A target's finding is about a field of the policy, a key of the job, or the job as a whole. */
  private void onTarget(Resource policy, String name, Finding finding) {
    if (finding.reason() == Reason.MALFORMED_DEPLOYMENT) {
      return;
    }
    Resource target = Objects.requireNonNull(deployments.get(policy.namespace() + "/" + name));
    String field = finding.field();
    if (field.startsWith("spec.")) {
      var named = new Finding(finding.reason(), "for " + name + ": " + finding.message());
      remark(levelOf(finding), policy.place(field), named);
    } else {
      Place place = target.place(field.isEmpty() ? "" : "spec.flinkConfiguration." + field);
      remark(levelOf(finding), place, finding);
    }
  }

  private void remark(Level level, Place place, Finding finding) {
    remarks.add(new Remark(level, place, finding.message(), finding.reason()));
  }

  private static Level levelOf(Finding finding) {
    return finding.refuses() ? Level.REFUSED : Level.WARNING;
  }
}
