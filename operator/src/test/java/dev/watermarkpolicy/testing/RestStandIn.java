package dev.watermarkpolicy.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.watermarkpolicy.api.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Serves JSON on loopback in place of a JobManager, and like one refuses a long URL. */
public abstract class RestStandIn implements AutoCloseable {
  public final List<String> requests = new CopyOnWriteArrayList<>();

  private final HttpServer server;

  RestStandIn() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::answer);
    server.start();
  }

  /** Null for a 404. */
  abstract Object reply(URI uri);

  public URI address() {
    return URI.create("http://127.0.0.1:" + server.getAddress().getPort());
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void answer(HttpExchange exchange) throws IOException {
    URI uri = exchange.getRequestURI();
    requests.add(exchange.getRequestMethod() + " " + uri);
    Object reply = uri.toString().length() > 4000 ? null : reply(uri);
    byte[] body = (reply == null ? "{}" : Json.write(reply)).getBytes(UTF_8);
    exchange.sendResponseHeaders(reply == null ? 404 : 200, body.length);
    exchange.getResponseBody().write(body);
    exchange.close();
  }
}
