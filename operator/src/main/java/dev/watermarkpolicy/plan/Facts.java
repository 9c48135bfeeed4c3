package dev.watermarkpolicy.plan;

import dev.watermarkpolicy.job.Deployment;
import dev.watermarkpolicy.job.Ledger;
import dev.watermarkpolicy.job.Mirror;
import dev.watermarkpolicy.job.Observation;
import dev.watermarkpolicy.job.SourceReport;
import dev.watermarkpolicy.job.TaskManager;
import dev.watermarkpolicy.policy.Policy;
import dev.watermarkpolicy.protocol.LiveKeys;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that the planner may know about one deployment.
 *
 * @param policies those of its namespace that might match it
 * @param admissionServed whether a pod that starts now would get the agent
 */
public record Facts(
    Deployment deployment,
    Collection<Policy> policies,
    @Nullable Mirror mirror,
    List<TaskManager> taskManagers,
    Observation observation,
    boolean admissionServed,
    Instant now) {

  /** What is known from the manifests alone. */
  static Facts offline(Deployment deployment, Collection<Policy> policies) {
    return new Facts(
        deployment, policies, null, List.of(), new Observation.None(), false, Instant.EPOCH);
  }

  /** What we remember of this very deployment, and not of an earlier one of its name. */
  public Ledger ledger() {
    return mirror != null && mirror.ownerUid().equals(deployment.uid())
        ? mirror.ledger()
        : Ledger.EMPTY;
  }

  /** What the agent would be given if our keys were these. */
  public LiveKeys agentKeys(Map<String, String> ours) {
    SortedMap<String, String> keys = deployment.configuration().liveKeysWith(ours);
    if (mirror == null) {
      return LiveKeys.of(keys);
    }
    // Old heartbeats stay in the topic, even for a new deployment of the same name.
    if (mirror.ledger().heartbeatFilter()) {
      keys.putIfAbsent(LiveKeys.HEARTBEAT_FILTER, "true");
    }
    return LiveKeys.replacing(mirror.keys(), keys);
  }

  /**
   * The job's sources, to decide by. A failed poll or a restart says nothing new, so what the job
   * last reported stands until it reports in full again. Status claims only what {@link
   * #observation} shows now.
   */
  public List<SourceReport> knownSources() {
    List<SourceReport> last = ledger().sources();
    List<SourceReport> current =
        observation.reports().stream().map(report -> report.among(last)).toList();
    if (observation.isComplete()) {
      return current;
    }
    return Stream.concat(
            current.stream(),
            last.stream().filter(source -> current.stream().noneMatch(source::isOfSameSource)))
        .toList();
  }
}
