package dev.watermarkpolicy.admission;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import dev.watermarkpolicy.api.Json;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers the API server's AdmissionReviews. */
public final class AdmissionHandler implements HttpHandler {
  public static final String PATH = "/pods";

  /** The API server accepts objects of up to 3 MiB. */
  static final int MAX_BYTES = 4 << 20;

  /**
   * A small part of the webhook's timeout. A refused pod is created again, but a pod whose review
   * times out starts without the agent.
   */
  private static final Duration JAR_WAIT = Webhooks.TIMEOUT.dividedBy(5);

  private static final Logger log = LoggerFactory.getLogger(AdmissionHandler.class);

  private final InjectionLookup injections;
  private final JarSupply jars;
  private final BooleanSupplier synced;

  private final MeterRegistry registry;

  public AdmissionHandler(
      InjectionLookup injections, JarSupply jars, BooleanSupplier synced, MeterRegistry registry) {
    this.injections = new CachingInjectionLookup(injections, System::nanoTime);
    this.jars = jars;
    this.synced = synced;

    this.registry = registry;
    // Register the counters at 0, because Prometheus sees no increase in one that first appears at
    // 1.
    List.of("injected", "unchanged", "skipped", "deferred", "denied", "failed")
        .forEach(this::reviews);
  }

  @Override
  public void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      byte[] body = exchange.getRequestBody().readNBytes(MAX_BYTES + 1);
      if (!exchange.getRequestMethod().equals("POST")) {
        fail(exchange, 405, "POST an AdmissionReview");
      } else if (body.length > MAX_BYTES) {
        fail(exchange, 413, "an AdmissionReview may have at most 4 MiB");
      } else if (!synced.getAsBoolean()) {
        // "No agent needed" would be a guess. An error lets each webhook's failure policy decide.
        fail(exchange, 503, "this replica is still reading the cluster");
      } else {
        answer(exchange, body);
      }
    }
  }

  private void answer(HttpExchange exchange, byte[] body) throws IOException {
    try {
      JsonNode request = Json.MAPPER.readTree(body).path("request");
      if (!request.path("uid").isTextual()) {
        fail(exchange, 400, "request.uid is missing");
        return;
      }
      ObjectNode review =
          Json.MAPPER
              .createObjectNode()
              .put("apiVersion", "admission.k8s.io/v1")
              .put("kind", "AdmissionReview");
      ObjectNode response = review.putObject("response").put("uid", request.path("uid").asText());
      if (WebhookProbe.isProbe(request)) {
        attach(WebhookProbe.answer(), response.put("allowed", true));
      } else {
        decide(request, response);
      }
      send(exchange, 200, "application/json", Json.MAPPER.writeValueAsBytes(review));
    } catch (JsonProcessingException e) {
      fail(exchange, 400, "the body is not JSON: " + e.getOriginalMessage());
    } catch (RuntimeException e) {
      log.error("Could not review a pod", e);
      fail(exchange, 500, "could not review the pod; see the operator's log");
    }
  }

  private void decide(JsonNode request, ObjectNode response) throws IOException {
    // Use the request's namespace: a pod created by a controller does not have its own yet.
    String namespace = request.path("namespace").asText();
    JsonNode pod = request.path("object");
    Optional<String> job =
        TaskManagerLabels.jobOf(pod)
            .filter(name -> request.path("operation").asText().equals("CREATE"));
    boolean dryRun = request.path("dryRun").asBoolean();
    PodMutation mutation =
        job.flatMap(name -> injections.of(namespace, name))
            .map(
                injection ->
                    PodMutation.of(pod, dryRun ? injection : withJarSupplied(namespace, injection)))
            .orElse(null);
    response.put("allowed", true);
    if (mutation instanceof PodMutation.Inject inject && !inject.patch().isEmpty()) {
      reviews("injected").increment();
      attach(inject.patch(), response);
    } else if (mutation instanceof PodMutation.Skip skip && !skip.patch().isEmpty()) {
      reviews("skipped").increment();
      attach(skip.patch(), response);
    } else if (mutation instanceof PodMutation.Deny deny) {
      reviews("denied").increment();
      String message =
          "FlinkDeployment %s/%s would lose or corrupt data without the watermark agent, and %s"
              .formatted(namespace, job.orElseThrow(), deny.why());
      refuse(response, message);
    } else if (mutation instanceof PodMutation.Defer) {
      reviews("deferred").increment();
      refuse(response, "the ConfigMap with the watermark agent's jar is being written; ask again");
    } else {
      reviews("unchanged").increment();
    }
  }

  private Injection withJarSupplied(String namespace, Injection injection) {
    return injection.jar() == AgentJar.Presence.MISSING
        ? injection.withJar(jars.supply(namespace, JAR_WAIT))
        : injection;
  }

  private static void refuse(ObjectNode response, String message) {
    response.put("allowed", false).putObject("status").put("code", 403).put("message", message);
  }

  private static void attach(ArrayNode patch, ObjectNode response) throws IOException {
    response.put("patchType", "JSONPatch").put("patch", Json.MAPPER.writeValueAsBytes(patch));
  }

  private void fail(HttpExchange exchange, int status, String why) throws IOException {
    reviews("failed").increment();
    send(exchange, status, "text/plain; charset=utf-8", (why + "\n").getBytes(UTF_8));
  }

  private static void send(HttpExchange exchange, int status, String type, byte[] body)
      throws IOException {
    exchange.getResponseHeaders().set("Content-Type", type);
    exchange.sendResponseHeaders(status, body.length);
    exchange.getResponseBody().write(body);
  }

  private Counter reviews(String outcome) {
    return Counter.builder("watermark.admission.reviews")
        .description("Pods reviewed by this replica")
        .tag("outcome", outcome)
        .register(registry);
  }
}
