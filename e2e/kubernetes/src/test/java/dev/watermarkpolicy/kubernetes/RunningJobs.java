package dev.watermarkpolicy.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.fabric8.kubernetes.api.model.Service;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;

/**
 * Stands in for Flink and its operator: a REST API with a checkpointing job that has no agent, and
 * the status of a deployment that runs or is upgrading.
 */
final class RunningJobs implements AutoCloseable {
  private static final String ID = "a".repeat(32);

  private final Shop shop;
  private final List<HttpServer> servers = new ArrayList<>();

  RunningJobs(Shop shop) {
    this.shop = shop;
  }

  /** Creates a job that keeps its state, and runs it. */
  void start(String name) throws IOException {
    shop.create(name, "savepoint");
    HttpServer server = HttpServer.create();
    Service service =
        (Service)
            shop.cluster()
                .create(
                    shop.namespace(),
                    """
                    apiVersion: v1
                    kind: Service
                    metadata: {name: %s-rest, labels: {app: %1$s, type: flink-native-kubernetes}}
                    spec: {ports: [{name: rest, port: 18081}]}
                    """
                        .formatted(name))
                .get(0);
    // The test cluster's service range is inside loopback.
    server.bind(new InetSocketAddress(service.getSpec().getClusterIP(), 18081), 0);
    server.createContext("/", exchange -> answer(exchange, null));
    server.start();
    servers.add(server);
    settle(name);
  }

  /** Records that the present spec is deployed and runs stably. */
  void settle(String name) {
    shop.merge(name, running(shop.deployment(name).path("spec")).toString());
  }

  /** The status of a deployment that runs this spec stably. */
  static ObjectNode running(JsonNode spec) {
    ObjectNode status =
        Shop.tree(
            "status: {jobManagerDeploymentStatus: READY, jobStatus: {state: RUNNING}, reconciliationStatus: {state: DEPLOYED}}");
    String record = "{\"spec\":" + spec + ",\"resource_metadata\":{}}";
    status
        .withObject("/status/reconciliationStatus")
        .put("lastReconciledSpec", record)
        .put("lastStableSpec", record);
    return status;
  }

  /** Carries out a restart: the new TaskManager goes through admission. */
  void restart(String name) {
    shop.merge(
        name,
        "status: {jobManagerDeploymentStatus: DEPLOYING, reconciliationStatus: {state: UPGRADING}}");
    shop.jobs().create(shop.jobs().taskManager(name));
    settle(name);
  }

  @Override
  public void close() {
    servers.forEach(server -> server.stop(0));
  }

  /** Answers as a JobManager with one running source, whose agent has this report, if any. */
  static void answer(HttpExchange exchange, String report) throws IOException {
    String path = exchange.getRequestURI().getPath().replace(ID, "ID");
    String gauge = "Source__orders.watermarkPolicy.report";
    String reply =
        switch (path) {
          case "/jobs/overview" -> "{\"jobs\":[{\"jid\":\"ID\",\"state\":\"RUNNING\"}]}";
          case "/jobs/ID" ->
              """
              {"jid":"ID","name":"job","state":"RUNNING","plan":{"nodes":[{"id":"ID"}]},
               "vertices":[{"id":"ID","name":"Source: orders","status":"RUNNING","parallelism":1,"tasks":{"RUNNING":1}}]}""";
          case "/jobs/ID/checkpoints" ->
              "{\"latest\":{\"completed\":{\"latest_ack_timestamp\":"
                  + System.currentTimeMillis()
                  + "}}}";
          case "/jobs/ID/vertices/ID/subtasks/0/metrics" ->
              "[{\"id\":\"" + (report == null ? "numRecordsIn" : gauge) + "\"}]";
          default ->
              report == null
                  ? "[]"
                  : "[{\"id\":\"0."
                      + gauge
                      + "\",\"value\":\""
                      + report.replace("\"", "\\\"")
                      + "\"}]";
        };
    byte[] body = reply.replace("ID", ID).getBytes(UTF_8);
    try (exchange) {
      exchange.sendResponseHeaders(200, body.length);
      exchange.getResponseBody().write(body);
    }
  }
}
