package dev.watermarkpolicy.standin;

import com.fasterxml.jackson.databind.JsonNode;
import dev.watermarkpolicy.kit.Loopback;
import dev.watermarkpolicy.kit.Unchecked;
import dev.watermarkpolicy.kit.Wait;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;

/** JSON over HTTP to one port on loopback. */
record Http(int port) {
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  record Reply(int status, String body) {
    JsonNode json() {
      if (status >= 300) {
        throw new IllegalStateException("HTTP " + status + ": " + body);
      }
      return Unchecked.get(() -> Manifests.JSON.readTree(body));
    }
  }

  String url() {
    return "http://" + Loopback.HOST + ":" + port;
  }

  Reply send(String method, String path, Object body) {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(url() + path))
            .timeout(Wait.PATIENCE)
            .header("Content-Type", "application/json")
            .method(method, BodyPublishers.ofString(body.toString()))
            .build();
    var reply = Unchecked.get(() -> CLIENT.send(request, HttpResponse.BodyHandlers.ofString()));
    return new Reply(reply.statusCode(), reply.body());
  }

  Reply get(String path) {
    return send("GET", path, "");
  }
}
