package dev.watermarkpolicy.standin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.watermarkpolicy.harness.FlinkJob;
import dev.watermarkpolicy.harness.Unchecked;
import dev.watermarkpolicy.harness.Wait;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;

/**
 * Shows one job of a shared Flink cluster as if it had the JobManager to itself. Every other reply
 * is Flink's own, unchanged. It also counts the polls, and can hold them back.
 */
public final class JobWindow implements AutoCloseable {

  /** At the default intervals each poll finds new metrics. At a test's, that takes this pause. */
  private static final long REFRESHED_AFTER_MILLIS = 2000;

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final HttpServer server;
  private final Semaphore allowed = new Semaphore(0);
  private final List<Map<String, String>> polls = new CopyOnWriteArrayList<>();
  private final FlinkJob job;
  private volatile long notBefore;

  public JobWindow(FlinkJob job) {
    this.job = job;
    server =
        Unchecked.get(
            () -> HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0));
    server.createContext("/", this::answer);
    server.setExecutor(threads);
    server.start();
  }

  public int port() {
    return server.getAddress().getPort();
  }

  /** Lets so many more polls through. */
  public void allow(int more) {
    allowed.release(more);
  }

  /** For each poll that has begun, its replies by request. */
  public List<Map<String, String>> polls() {
    return List.copyOf(polls);
  }

  @Override
  public void close() {
    threads.shutdownNow();
    server.stop(0);
  }

  private void answer(HttpExchange exchange) throws IOException {
    String request = exchange.getRequestURI().toString();
    boolean first = request.equals("/jobs/overview");
    if (first) {
      Unchecked.run(allowed::acquire);
      Wait.sleep(Duration.ofMillis(Math.max(0, notBefore - System.currentTimeMillis())));
      polls.add(new ConcurrentHashMap<>());
    }
    JsonNode reply = job.rest().get(request);
    if (first) {
      ((ArrayNode) reply.path("jobs"))
          .removeIf(other -> !other.path("jid").asText().equals(job.id()));
    }
    polls.get(polls.size() - 1).put(request, reply.toString());
    notBefore = System.currentTimeMillis() + REFRESHED_AFTER_MILLIS;
    byte[] body = reply.toString().getBytes(UTF_8);
    exchange.sendResponseHeaders(200, body.length);
    exchange.getResponseBody().write(body);
    exchange.close();
  }
}
