package dev.watermarkpolicy.observe;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.watermarkpolicy.api.Json;
import java.io.ByteArrayOutputStream;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * GETs from Flink's REST API. It holds no thread while it waits, so a hung JobManager delays no
 * other.
 */
public final class FlinkRest {
  static final int MAX_BYTES = 8 << 20;

  /** The client's own pool has a thread for each reply that is being read. */
  private static final Executor READERS =
      Executors.newFixedThreadPool(
          4,
          task -> {
            Thread thread = new Thread(task, "flink-rest");
            thread.setDaemon(true);
            return thread;
          });

  private final HttpClient http;
  private final Duration timeout;

  public FlinkRest(Duration timeout) {
    this.timeout = timeout;
    this.http =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .followRedirects(HttpClient.Redirect.NEVER)
            .proxy(HttpClient.Builder.NO_PROXY)
            .connectTimeout(timeout)
            .executor(READERS)
            .build();
  }

  /** The API at this address, which may have a path of its own, as behind an Ingress. */
  public Rest at(URI base) {
    return path -> get(base, path);
  }

  /** A reply that we can't use. Its message does not vary between tries, so status stays still. */
  static final class BadReply extends RuntimeException {
    private static final long serialVersionUID = 1L;

    BadReply(String message) {
      super(message);
    }
  }

  /** The reply's JSON; a missing node if there is no such thing, as when a job has just ended. */
  CompletableFuture<JsonNode> get(URI base, String path) {
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    CompletableFuture<HttpResponse<Void>> exchange =
        http.sendAsync(
            HttpRequest.newBuilder(URI.create(base.toString().replaceFirst("/+$", "") + path))
                .GET()
                .build(),
            HttpResponse.BodyHandlers.ofByteArrayConsumer(
                chunk -> chunk.ifPresent(bytes -> append(body, bytes))));
    // A request's own timeout ends with the headers, and a body can trickle for ever.
    return exchange
        .thenApply(response -> json(response.statusCode(), body))
        .orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS)
        .whenComplete((json, failure) -> exchange.cancel(true));
  }

  /** Why a request failed, for status. */
  static String explain(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof BadReply) {
        return String.valueOf(cause.getMessage());
      }
      if (cause instanceof TimeoutException || cause instanceof HttpTimeoutException) {
        return "it does not answer in time";
      }
      if (cause instanceof ConnectException) {
        return "it takes no connection";
      }
    }
    return "it does not answer plain HTTP, and may be TLS only";
  }

  private static void append(ByteArrayOutputStream body, byte[] bytes) {
    if (body.size() + bytes.length > MAX_BYTES) {
      throw new BadReply("a reply is over the limit of " + (MAX_BYTES >> 20) + " MiB");
    }
    body.writeBytes(bytes);
  }

  private static JsonNode json(int status, ByteArrayOutputStream body) {
    if (status == 404) {
      return MissingNode.getInstance();
    }
    if (status != 200) {
      throw new BadReply(
          "it answers with HTTP "
              + status
              + (status / 100 == 3 ? ", a redirect, as when it is TLS only" : ""));
    }
    JsonNode json = Json.embedded(body.toString(UTF_8));
    if (json.isMissingNode()) {
      throw new BadReply("its reply is not JSON");
    }
    return json;
  }
}
