package dev.watermarkpolicy.standin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.watermarkpolicy.harness.Loopback;
import dev.watermarkpolicy.harness.Project;
import dev.watermarkpolicy.harness.Unchecked;
import dev.watermarkpolicy.harness.Wait;
import io.fabric8.kubernetes.client.server.mock.KubernetesCrudDispatcher;
import io.fabric8.kubernetes.client.server.mock.KubernetesMockServer;
import io.fabric8.mockwebserver.Context;
import io.fabric8.mockwebserver.MockWebServer;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;

/** fabric8's in-memory API server. It stores and watches, and validates and admits nothing. */
public final class ApiServer implements AutoCloseable {
  private static final String FLINK_CRD =
      """
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: flinkdeployments.flink.apache.org}
      spec:
        group: flink.apache.org
        scope: Namespaced
        names: {kind: FlinkDeployment, plural: flinkdeployments}
        versions: [{name: v1beta1, served: true, storage: true, subresources: {status: {}}}]
      """;

  private final Http http = new Http(Loopback.freePort());
  private final KubernetesMockServer server;

  public ApiServer() {
    Logger.getLogger("").setLevel(Level.WARNING);
    server =
        new KubernetesMockServer(
            new Context(),
            new MockWebServer(),
            new HashMap<>(),
            new KubernetesCrudDispatcher(),
            false);
    server.init(InetAddress.getLoopbackAddress(), http.port());
    define(Manifests.parse(FLINK_CRD));
    Unchecked.run(
        () -> {
          try (Stream<Path> files = Files.list(Project.ROOT.resolve("crds"))) {
            files.forEach(f -> Manifests.read(f, "CustomResourceDefinition").forEach(this::define));
          }
        });
  }

  /** Writes a kubeconfig that knows only this server. */
  Path kubeconfig(Path directory) {
    String config =
        """
        apiVersion: v1
        kind: Config
        current-context: local
        clusters: [{name: local, cluster: {server: "%s"}}]
        contexts: [{name: local, context: {cluster: local, namespace: default}}]
        """
            .formatted(http.url());
    return Unchecked.get(() -> Files.writeString(directory.resolve("kubeconfig"), config));
  }

  public void create(Kind kind, ObjectNode resource) {
    resource.withObject("/metadata").put("namespace", "default");
    http.send("POST", kind.path, resource).json();
  }

  /** A missing node if there is no such resource. */
  public JsonNode get(Kind kind, String name) {
    Http.Reply reply = http.get(kind.path + "/" + name);
    return reply.status() == HttpURLConnection.HTTP_NOT_FOUND
        ? MissingNode.getInstance()
        : reply.json();
  }

  public List<JsonNode> list(Kind kind) {
    return http.get(kind.path).json().path("items").valueStream().toList();
  }

  public void edit(Kind kind, String name, Consumer<ObjectNode> change) {
    update(kind, name, "", change);
  }

  void setStatus(Kind kind, String name, ObjectNode status) {
    update(kind, name, "/status", resource -> resource.set("status", status));
  }

  public void delete(Kind kind, String name) {
    http.send("DELETE", kind.path + "/" + name, "").json();
  }

  @Override
  public void close() {
    server.destroy();
  }

  private void update(Kind kind, String name, String subresource, Consumer<ObjectNode> change) {
    Wait.until(
        "a write to " + name + " without a conflict",
        () -> {
          ObjectNode resource = (ObjectNode) get(kind, name);
          change.accept(resource);
          Http.Reply reply = http.send("PUT", kind.path + "/" + name + subresource, resource);
          return reply.status() != HttpURLConnection.HTTP_CONFLICT && reply.json().isObject();
        });
  }

  private void define(ObjectNode crd) {
    http.send("POST", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", crd).json();
  }
}
