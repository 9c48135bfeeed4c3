package dev.watermarkpolicy.kubernetes;

import static dev.watermarkpolicy.kit.Wait.eventually;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.watermarkpolicy.kit.Child;
import dev.watermarkpolicy.kit.Project;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.ToIntFunction;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/**
 * A webhook that lets a test see each write to one namespace before it is made, and hold or refuse
 * it.
 */
final class WriteInterceptor implements AutoCloseable {
  static final int ALLOW = 200;
  static final int FORBID = 403;

  private static final ObjectMapper JSON = new ObjectMapper();

  private final ControlPlane cluster;
  private final HttpsServer server;
  private final List<HasMetadata> registration;
  private final AtomicBoolean called = new AtomicBoolean();

  /**
   * {@code answers} gets each admission request that comes from a service account, and returns
   * {@link #ALLOW} or the HTTP status with which the write fails.
   */
  WriteInterceptor(ControlPlane cluster, String namespace, ToIntFunction<JsonNode> answers)
      throws IOException, GeneralSecurityException {
    this.cluster = cluster;
    server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.setHttpsConfigurator(new HttpsConfigurator(loopbackTls()));
    server.createContext("/", exchange -> review(exchange, answers));
    server.setExecutor(task -> new Thread(task, "write-interceptor").start());
    server.start();
    String webhook =
        """
        apiVersion: admissionregistration.k8s.io/v1
        kind: ValidatingWebhookConfiguration
        metadata: {name: %s}
        webhooks:
          - name: tripwire.example.com
            admissionReviewVersions: [v1]
            sideEffects: None
            failurePolicy: Ignore
            timeoutSeconds: 30
            clientConfig: {url: "https://127.0.0.1:%d/", caBundle: %s}
            namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %1$s}}
            rules: [{operations: [CREATE, UPDATE], apiGroups: ["*"], apiVersions: ["*"], resources: ["*/*"], scope: Namespaced}]
        """
            .formatted(
                namespace,
                server.getAddress().getPort(),
                Base64.getEncoder().encodeToString(Files.readAllBytes(file("server.crt"))));
    registration = cluster.client().resourceList(webhook).create();
    String map = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: probe, namespace: %s}";
    ConfigMap probe = cluster.parse(map.formatted(namespace), ConfigMap.class);
    eventually("the webhook to be called")
        .until(() -> cluster.client().resource(probe).dryRun().create() != null && called.get());
  }

  @Override
  public void close() {
    cluster.client().resourceList(registration).delete();
    server.stop(0);
  }

  private void review(HttpExchange exchange, ToIntFunction<JsonNode> answers) throws IOException {
    try (exchange) {
      JsonNode request = JSON.readTree(exchange.getRequestBody()).path("request");
      called.set(true);
      int status =
          request.at("/userInfo/username").asText().startsWith("system:serviceaccount:")
              ? answers.applyAsInt(request)
              : ALLOW;
      exchange.getResponseHeaders().add("Content-Type", "application/json");
      exchange.sendResponseHeaders(200, 0);
      ObjectNode review =
          TestNamespace.tree("{apiVersion: admission.k8s.io/v1, kind: AdmissionReview}");
      ObjectNode response = review.putObject("response").put("allowed", status == ALLOW);
      response.put("uid", request.path("uid").asText()).putObject("status").put("code", status);
      JSON.writeValue(exchange.getResponseBody(), review);
    }
  }

  /** The API server's own certificate is for 127.0.0.1 too. */
  private SSLContext loopbackTls() throws IOException, GeneralSecurityException {
    Path store = Project.newDirectory("tripwire").resolve("key.p12");
    Child.start(
            "openssl",
            List.of(
                "openssl",
                "pkcs12",
                "-export",
                "-passout",
                "pass:test",
                "-out",
                store.toString(),
                "-in",
                file("server.crt").toString(),
                "-inkey",
                file("server.key").toString()),
            Map.of())
        .succeeds();
    KeyManagerFactory keys = KeyManagerFactory.getInstance("SunX509");
    keys.init(KeyStore.getInstance(store.toFile(), "test".toCharArray()), "test".toCharArray());
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(keys.getKeyManagers(), null, null);
    return tls;
  }

  private Path file(String name) {
    return cluster.directory().resolve(name);
  }
}
