package dev.watermarkpolicy.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.watermarkpolicy.api.Json;
import dev.watermarkpolicy.api.Names;
import dev.watermarkpolicy.job.FlinkDeployment;
import dev.watermarkpolicy.observe.Rest;
import dev.watermarkpolicy.plan.facts.MatchingPolicies;
import dev.watermarkpolicy.policy.Policy;
import dev.watermarkpolicy.report.Text;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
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

  /** The FlinkDeployment of this name, or else the targets of the policy of this name. */
  List<Target> find(String name) {
    List<Policy> policies =
        get(path(Names.API_VERSION, Names.PLURAL))
            .path("items")
            .valueStream()
            .map(Policy::read)
            .filter(policy -> policy.validated() != null)
            .toList();
    String deployments = path(FlinkDeployment.API_VERSION, "flinkdeployments");
    JsonNode named = get(deployments + "/" + name);
    if (!named.isMissingNode()) {
      FlinkDeployment deployment = FlinkDeployment.read(named);
      return List.of(
          new Target(
              deployment,
              MatchingPolicies.on(deployment, policies).all().stream().findFirst().orElse(null)));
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
                            + " has no FlinkDeployment and no valid WatermarkPolicy named "
                            + name));
    List<FlinkDeployment> targets =
        get(deployments)
            .path("items")
            .valueStream()
            .map(FlinkDeployment::read)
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
    return targets.stream().map(deployment -> new Target(deployment, policy)).toList();
  }

  /** The deployment's own Service, by the API server's proxy. */
  Rest rest(FlinkDeployment deployment) {
    String service = "/api/v1/namespaces/" + namespace + "/services/" + deployment.name() + "-rest";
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
