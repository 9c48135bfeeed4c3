package dev.watermarkpolicy.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.CustomResourceDefinitionContext;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import io.fabric8.kubernetes.client.server.mock.KubernetesCrudDispatcher;
import io.fabric8.kubernetes.client.server.mock.KubernetesMockServer;
import io.fabric8.mockwebserver.Context;
import io.fabric8.mockwebserver.MockWebServer;
import io.fabric8.mockwebserver.http.MockResponse;
import io.fabric8.mockwebserver.http.RecordedRequest;
import java.net.InetAddress;
import java.util.HashMap;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;

/**
 * The CRUD mock of an API server, on loopback. It has no schema, admission or garbage collection.
 */
public final class MockCluster implements AutoCloseable {
  // Held, because a level is lost with its logger.
  private static final java.util.logging.Logger REQUEST_LOG =
      java.util.logging.Logger.getLogger(MockWebServer.class.getName());

  /** Every request that is not a read, with its body. */
  public final List<String> writes = new CopyOnWriteArrayList<>();

  /** Requests, as method and path, that are answered with 403. */
  public volatile Predicate<String> forbidden = request -> false;

  private final KubernetesMockServer server;
  private final KubernetesClient client;

  public MockCluster() {
    REQUEST_LOG.setLevel(java.util.logging.Level.WARNING);
    KubernetesCrudDispatcher crud =
        new KubernetesCrudDispatcher(
            List.of(withStatus(Namespace.POLICIES), withStatus(Namespace.DEPLOYMENTS))) {
          @Override
          public MockResponse dispatch(RecordedRequest request) {
            if (!request.getMethod().equals("GET")) {
              writes.add(
                  request.getMethod()
                      + " "
                      + request.getPath()
                      + " "
                      + (request.getBody() == null
                          ? ""
                          : new String(request.getBody().getBytes(), UTF_8)));
            }
            return forbidden.test(request.getMethod() + " " + request.getPath())
                ? new MockResponse()
                    .setResponseCode(403)
                    .setBody(
                        "{\"kind\":\"Status\",\"apiVersion\":\"v1\",\"code\":403,\"message\":\"denied by a guard\"}")
                : nonBlocking(super.dispatch(request));
          }
        };
    server =
        new KubernetesMockServer(new Context(), new MockWebServer(), new HashMap<>(), crud, false);
    server.init(InetAddress.getLoopbackAddress(), 0);
    client = server.createClient();
  }

  public KubernetesClient client() {
    return client;
  }

  @Override
  public void close() {
    client.close();
    server.destroy();
  }

  private static MockResponse nonBlocking(MockResponse response) {
    return response.getWebSocketListener() == null
        ? response
        : response.withWebSocketUpgrade(new NonBlockingWatch(response.getWebSocketListener()));
  }

  private static CustomResourceDefinitionContext withStatus(ResourceDefinitionContext kind) {
    return new CustomResourceDefinitionContext.Builder()
        .withGroup(kind.getGroup())
        .withVersion(kind.getVersion())
        .withKind(kind.getKind())
        .withPlural(kind.getPlural())
        .withScope("Namespaced")
        .withStatusSubresource(true)
        .build();
  }
}
