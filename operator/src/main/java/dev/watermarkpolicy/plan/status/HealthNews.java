package dev.watermarkpolicy.plan.status;

import dev.watermarkpolicy.health.Diagnosis;
import dev.watermarkpolicy.report.Finding;
import dev.watermarkpolicy.report.Reason;
import java.util.List;
import java.util.stream.Stream;

/** The problems of one target that have started or ended. */
final class HealthNews {
  private HealthNews() {}

  static List<Finding> between(List<Diagnosis> before, List<Diagnosis> now) {
    Stream<Finding> started =
        now.stream()
            .filter(Diagnosis::problem)
            .filter(
                is ->
                    before.stream()
                        .noneMatch(
                            was ->
                                was.identity().equals(is.identity())
                                    && was.message().equals(is.message())))
            .map(is -> new Finding(is.reason(), is.text()));
    Stream<Finding> ended =
        before.stream()
            .filter(
                was ->
                    was.problem()
                        && now.stream().noneMatch(is -> is.identity().equals(was.identity())))
            .map(was -> ended(was, now));
    return Stream.concat(started, ended).toList();
  }

  private static Finding ended(Diagnosis was, List<Diagnosis> now) {
    String what = was.reason().label() + " of " + was.subject();
    return now.stream()
        .filter(
            is ->
                is.reason() == Reason.NOT_MEASURED
                    && (is.job().isEmpty() || is.job().equals(was.job())))
        .findFirst()
        .map(
            is ->
                new Finding(Reason.NOT_MEASURED, what + " can no longer be seen: " + is.message()))
        .orElse(new Finding(Reason.RECOVERED, what + " has ended"));
  }
}
