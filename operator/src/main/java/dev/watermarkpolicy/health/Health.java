package dev.watermarkpolicy.health;

import dev.watermarkpolicy.api.PolicyStatus;
import java.util.List;
import java.util.stream.Stream;

/**
 * All that a policy's status says of one target's running jobs. It changes only with real news.
 *
 * @param settled false until the jobs have been measured, during which the last status stands
 */
public record Health(
    boolean settled, List<Diagnosis> diagnoses, List<Recommendation> recommendations) {

  public static final Health UNSETTLED = new Health(false, List.of(), List.of());

  /** What an earlier status says of a target. */
  public static Health read(PolicyStatus status, String target) {
    return new Health(
        false,
        Stream.ofNullable(status.diagnoses())
            .flatMap(List::stream)
            .filter(entry -> entry.target().equals(target))
            .flatMap(entry -> Diagnosis.read(entry).stream())
            .toList(),
        Stream.ofNullable(status.recommendations())
            .flatMap(List::stream)
            .filter(entry -> entry.target().equals(target))
            .flatMap(entry -> Recommendation.read(entry).stream())
            .toList());
  }

  /** For a target that can't be asked. Its traffic, and so the advice, has not changed by that. */
  public Health whileDown(String why) {
    return new Health(true, List.of(Diagnosis.notMeasured("", why)), recommendations);
  }
}
