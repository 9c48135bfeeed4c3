package dev.watermarkpolicy.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.watermarkpolicy.api.Json;
import dev.watermarkpolicy.api.Names;
import dev.watermarkpolicy.api.PolicySpec.TargetKind;
import dev.watermarkpolicy.job.FlinkDeployment;
import dev.watermarkpolicy.job.FlinkKeys;
import dev.watermarkpolicy.observe.Rest;
import dev.watermarkpolicy.plan.OfflinePlanner;
import dev.watermarkpolicy.plan.facts.MatchingPolicies;
import dev.watermarkpolicy.policy.Policy;
import dev.watermarkpolicy.report.Text;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds what a name stands for in a namespace, and reaches its JobManagers through the API server.
 */
final class ClusterJobs {

  private static final int MOST_TARGETS = 5;

  private final KubernetesClient client;
  private final String namespace;

  /** A FlinkDeployment, and the policy whose budgets it is held to. */
  record Target(FlinkDeployment deployment, @Nullable Policy policy) {}

  ClusterJobs(KubernetesClient client, String namespace) {
    this.client = client;
    this.namespace = namespace;
  }

  /**
   * The FlinkDeployment or FlinkSessionJob of this name, or else the targets of the policy of this
   * name.
   */
  List<Target> find(String name) {
    List<Policy> policies = policies();
    Optional<FlinkDeployment> named =
        Stream.of(name, TargetKind.FLINK_SESSION_JOB.id(name))
            .flatMap(id -> target(id).stream())
            .findFirst();
    if (named.isPresent()) {
      return List.of(heldTo(named.get(), policies));
    }
    Policy policy =
        policies.stream()
            .filter(p -> p.name().equals(name))
            .findFirst()
            .orElseThrow(
                () ->
                    new ExplainSession.Failure(
                        2,
                        "namespace "
                            + namespace
                            + " has no FlinkDeployment, FlinkSessionJob or WatermarkPolicy named "
                            + name));
    List<FlinkDeployment> targets =
        Stream.concat(
                get(path(FlinkDeployment.API_VERSION, "flinkdeployments"))
                    .path("items")
                    .valueStream()
                    .map(FlinkDeployment::read),
                policy.scope().names().stream()
                    .filter(id -> TargetKind.of(id) == TargetKind.FLINK_SESSION_JOB)
                    .flatMap(id -> target(id).stream()))
            .filter(d -> MatchingPolicies.asksFor(policy, d))
            .toList();
    if (targets.isEmpty() || targets.size() > MOST_TARGETS) {
      throw new ExplainSession.Failure(
          2,
          "policy "
              + name
              + (targets.isEmpty()
                  ? " matches no FlinkDeployment"
                  : " has more than "
                      + MOST_TARGETS
                      + " targets; name one of "
                      + Text.some(targets.stream().map(FlinkDeployment::name).toList())));
    }
    return targets.stream()
        .map(
            target ->
                new Target(target, MatchingPolicies.asItHolds(policy, List.of(target), policies)))
        .toList();
  }

  /** The reports of this namespace, or of all. */
  JsonNode reports(boolean everywhere) {
    return get(
        everywhere
            ? "/apis/" + Names.API_VERSION + "/" + Names.REPORT_PLURAL
            : path(Names.API_VERSION, Names.REPORT_PLURAL));
  }

  private Optional<FlinkDeployment> target(String id) {
    String resource =
        TargetKind.FLINK_SESSION_JOB
            .nameIn(id)
            .map(name -> "flinksessionjobs/" + name)
            .orElse("flinkdeployments/" + id);
    return Optional.of(get(path(FlinkDeployment.API_VERSION, resource)))
        .filter(JsonNode::isObject)
        .map(FlinkDeployment::read);
  }

  private List<Policy> policies() {
    List<Policy> all =
        Stream.of(
                get(path(Names.API_VERSION, Names.PLURAL)),
                ifAllowed("/apis/" + Names.API_VERSION + "/" + Names.CLUSTER_PLURAL))
            .flatMap(list -> list.path("items").valueStream())
            .map(Policy::read)
            .toList();
    return all.stream().noneMatch(Policy::isCluster)
        ? all
        : OfflinePlanner.reaching(
            namespace,
            all,
            Map.of(
                namespace,
                Json.strings(ifAllowed("/api/v1/namespaces/" + namespace).at("/metadata/labels"))));
  }

  /** Someone who may read only a namespace gets that job's inherited budgets from its report. */
  private Target heldTo(FlinkDeployment target, List<Policy> policies) {
    Policy policy =
        MatchingPolicies.on(target, policies).all().stream()
            .filter(it -> it.validated() != null)
            .findFirst()
            .orElse(null);
    return policy != null
        ? new Target(target, policy)
        : new Target(target, budgetsInReport(target));
  }

  private @Nullable Policy budgetsInReport(FlinkDeployment target) {
    JsonNode report =
        ifAllowed(path(Names.API_VERSION, Names.REPORT_PLURAL) + "/" + target.id()).path("report");
    ObjectNode resource = Json.MAPPER.createObjectNode();
    resource.putObject("metadata").put("name", report.path("policy").asText());
    ObjectNode spec = resource.putObject("spec").put("mode", "Audit");
    spec.putObject("selector");
    report
        .path("settings")
        .valueStream()
        .filter(setting -> setting.path("name").asText().endsWith("Budget"))
        .forEach(setting -> spec.set(setting.path("name").asText(), setting.path("value")));
    return Optional.of(Policy.read(resource))
        .filter(policy -> policy.validated() != null)
        .orElse(null);
  }

  private JsonNode ifAllowed(String path) {
    try {
      return get(path);
    } catch (ExplainSession.Failure refused) {
      return MissingNode.getInstance();
    }
  }

  /** The Service of the target's cluster, by the API server's proxy. */
  Rest rest(FlinkDeployment target) {
    FlinkDeployment deployment =
        target.placement().isSessionJob()
            ? target(target.placement().cluster()).orElse(target)
            : target;
    String service =
        "/api/v1/namespaces/"
            + namespace
            + "/services/"
            + (deployment.configuration().isOn(FlinkKeys.REST_TLS) ? "https:" : "")
            + deployment.name()
            + "-rest";
    // Asked here, so that a refusal is told as the API server words it.
    if (get(service + ":rest/proxy/jobs/overview").isMissingNode()) {
      throw new ExplainSession.Failure(
          Main.FAILED,
          deployment.name() + " has no Service " + deployment.name() + "-rest; is it running?");
    }
    return path ->
        CompletableFuture.completedFuture(path)
            .thenApply(asked -> get(service + ":rest/proxy" + asked));
  }

  private String path(String apiVersion, String plural) {
    return "/apis/" + apiVersion + "/namespaces/" + namespace + "/" + plural;
  }

  private JsonNode get(String path) {
    try {
      String body = client.raw(path);
      return body == null ? MissingNode.getInstance() : Json.embedded(body);
    } catch (KubernetesClientException e) {
      String why =
          e.getStatus() != null
              ? e.getStatus().getMessage()
              : "no answer from " + client.getMasterUrl();
      throw new ExplainSession.Failure(
          Main.FAILED,
          "the API server: "
              + why
              + (path.contains("/proxy/") || e.getCode() == HttpURLConnection.HTTP_FORBIDDEN
                  ? ". With a port-forward, --rest works without it"
                  : ""));
    }
  }
}
