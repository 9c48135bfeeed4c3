package dev.watermarkpolicy.kit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** Serves JSON on loopback in place of a JobManager, and like one refuses a long URL. */
public abstract class JsonServer implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final int LONGEST_URL = 4000;

  /** Each request so far, as its method and URI. */
  public final Queue<String> requests = new ConcurrentLinkedQueue<>();

  private final ExecutorService thread = Executors.newSingleThreadExecutor();
  private final HttpServer server;

  protected JsonServer() {
    this(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
  }

  protected JsonServer(InetSocketAddress onLoopback) {
    server = Unchecked.get(() -> HttpServer.create(onLoopback, 4096));
    server.createContext("/", this::answer);
    server.setExecutor(thread);
    server.start();
  }

  /** JSON as text, or anything that Jackson can write; null for a 404. */
  protected abstract @Nullable Object reply(URI uri);

  public int port() {
    return server.getAddress().getPort();
  }

  public URI address() {
    return URI.create("http://" + server.getAddress().getHostString() + ":" + port());
  }

  @Override
  public void close() {
    thread.shutdownNow();
    server.stop(0);
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      URI uri = exchange.getRequestURI();
      requests.add(exchange.getRequestMethod() + " " + uri);
      Object reply = uri.toString().length() > LONGEST_URL ? null : reply(uri);
      String text =
          reply instanceof String json
              ? json
              : reply == null ? "{}" : JSON.writeValueAsString(reply);
      byte[] body = text.getBytes(UTF_8);
      exchange.sendResponseHeaders(reply == null ? 404 : 200, body.length);
      exchange.getResponseBody().write(body);
    }
  }
}
