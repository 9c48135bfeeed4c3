package dev.watermarkpolicy.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.watermarkpolicy.harness.Unchecked;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** A JobManager on a port of its own that plays a tape. */
final class Player {

  final AtomicInteger polls = new AtomicInteger();
  final AtomicLong requests = new AtomicLong();
  final AtomicLong bytes = new AtomicLong();

  private final HttpServer server;
  private volatile Tape next;
  private Tape tape;

  Player(Tape tape) {
    this.tape = tape;
    this.next = tape;
    server =
        Unchecked.get(
            () -> HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0));
    server.createContext("/", this::answer);
    server.start();
  }

  int port() {
    return server.getAddress().getPort();
  }

  /** From the next poll on. */
  void play(Tape other) {
    next = other;
  }

  private void answer(HttpExchange exchange) throws IOException {
    String request = exchange.getRequestURI().toString();
    if (request.equals("/jobs/overview")) {
      tape = next;
      polls.incrementAndGet();
    }
    String reply = tape.reply(polls.get() - 1, request);
    byte[] body = requireNonNullElse(reply, "{}").getBytes(UTF_8);
    requests.incrementAndGet();
    bytes.addAndGet(body.length);
    exchange.sendResponseHeaders(reply == null ? 404 : 200, body.length);
    exchange.getResponseBody().write(body);
    exchange.close();
  }
}
