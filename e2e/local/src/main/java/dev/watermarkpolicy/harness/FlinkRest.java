package dev.watermarkpolicy.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.watermarkpolicy.kit.Loopback;
import dev.watermarkpolicy.kit.Unchecked;
import dev.watermarkpolicy.kit.Wait;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A JobManager's REST API. */
public record FlinkRest(int port) {
  static final ObjectMapper JSON = new ObjectMapper();

  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  public URI uri() {
    return URI.create("http://" + Loopback.HOST + ":" + port);
  }

  public JsonNode get(String path) {
    return send(request(path));
  }

  public JsonNode send(String method, String path, Object body) {
    byte[] json = Unchecked.get(() -> JSON.writeValueAsBytes(body));
    return send(request(path).method(method, BodyPublishers.ofByteArray(json)));
  }

  /** Returns the id under which the jar can be run. */
  String upload(Path jar) {
    String boundary = "jar-" + System.nanoTime();
    String head =
        "--%s\r\nContent-Disposition: form-data; name=\"jarfile\"; filename=\"%s\"\r\n\r\n"
            .formatted(boundary, jar.getFileName());
    List<byte[]> parts =
        List.of(
            head.getBytes(UTF_8),
            Unchecked.get(() -> Files.readAllBytes(jar)),
            ("\r\n--" + boundary + "--\r\n").getBytes(UTF_8));
    JsonNode reply =
        send(
            request("/jars/upload")
                .header("Content-Type", "multipart/form-data; boundary=" + boundary)
                .POST(BodyPublishers.ofByteArrays(parts)));
    return Path.of(reply.path("filename").asText()).getFileName().toString();
  }

  private HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(uri().resolve(path)).timeout(Wait.PATIENCE);
  }

  private static JsonNode send(HttpRequest.Builder builder) {
    HttpRequest request = builder.build();
    HttpResponse<String> reply =
        Unchecked.get(() -> HTTP.send(request, HttpResponse.BodyHandlers.ofString()));
    if (reply.statusCode() >= 300) {
      throw new IllegalStateException(request + ": " + reply.statusCode() + " " + reply.body());
    }
    return Unchecked.get(() -> JSON.readTree(reply.body()));
  }
}
