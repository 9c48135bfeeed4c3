package dev.watermarkpolicy.observe;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.Predicate;

/**
 * GETs from Flink's REST API. It holds no thread while it waits, so a hung JobManager delays no
 * other.
 */
public final class FlinkRest {
  static final int MAX_BYTES = 8 << 20;

  /** Each takes some hundred bytes in a tree, so a reply of empty objects would fill the heap. */
  static final int MAX_TOKENS = 250_000;

  private static final ObjectMapper JSON =
      new ObjectMapper(
          JsonFactory.builder()
              .streamReadConstraints(
                  StreamReadConstraints.builder().maxTokenCount(MAX_TOKENS).build())
              .build());

  /** The client's own pool has a thread for each reply that is being read. */
  private static final Executor READERS =
      Executors.newFixedThreadPool(
          4,
          task -> {
            Thread thread = new Thread(task, "flink-rest");
            thread.setDaemon(true);
            return thread;
          });

  private final AtomicLong heldByAll = new AtomicLong();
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
    HeldBytes held = new HeldBytes(heldByAll);
    return new Rest() {
      @Override
      public CompletableFuture<JsonNode> get(String path) {
        return json(base, path, held::add);
      }

      @Override
      public CompletableFuture<List<String>> ids(String path, Predicate<String> wanted) {
        MetricIds ids = new MetricIds(wanted);
        return send(base, path, chunk -> held.add(ids.read(chunk))).thenApply(found -> ids.kept);
      }

      @Override
      public void release() {
        held.release();
      }
    };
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
    return json(base, path, bytes -> {});
  }

  private CompletableFuture<JsonNode> json(URI base, String path, IntConsumer held) {
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    return send(
            base,
            path,
            chunk -> {
              held.accept(chunk.length);
              body.writeBytes(chunk);
            })
        .thenApply(found -> found ? parse(body.toByteArray()) : MissingNode.getInstance());
  }

  /** Hands the body on as it comes, and tells whether there is such a thing. */
  private CompletableFuture<Boolean> send(URI base, String path, Consumer<byte[]> body) {
    AtomicLong size = new AtomicLong();
    AtomicBoolean over = new AtomicBoolean();
    Consumer<byte[]> limited =
        chunk -> {
          if (size.addAndGet(chunk.length) > MAX_BYTES) {
            throw new BadReply("a reply is over the limit of " + (MAX_BYTES >> 20) + " MiB");
          }
          // What comes after a timeout would never be released.
          synchronized (over) {
            if (!over.get()) {
              body.accept(chunk);
            }
          }
        };
    CompletableFuture<HttpResponse<Void>> exchange =
        http.sendAsync(
            HttpRequest.newBuilder(URI.create(base.toString().replaceFirst("/+$", "") + path))
                .GET()
                .build(),
            reply ->
                reply.statusCode() == 200
                    ? HttpResponse.BodySubscribers.ofByteArrayConsumer(
                        chunk -> chunk.ifPresent(limited))
                    : HttpResponse.BodySubscribers.discarding());
    // A request's own timeout ends with the headers, and a body can trickle for ever.
    return exchange
        .thenApply(response -> isFound(response.statusCode()))
        .orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS)
        .whenComplete(
            (found, failure) -> {
              synchronized (over) {
                over.set(true);
              }
              exchange.cancel(true);
            });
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

  private static boolean isFound(int status) {
    if (status != 200 && status != 404) {
      throw new BadReply(
          "it answers with HTTP "
              + status
              + (status / 100 == 3 ? ", a redirect, as when it is TLS only" : ""));
    }
    return status == 200;
  }

  private static JsonNode parse(byte[] body) {
    try {
      return JSON.readValue(body, JsonNode.class);
    } catch (StreamConstraintsException e) {
      throw new BadReply("a reply has more parts, or is nested deeper, than the limit");
    } catch (IOException e) {
      throw new BadReply("its reply is not JSON");
    }
  }
}
