package dev.watermarkpolicy.kubernetes;

import static dev.watermarkpolicy.kit.Wait.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.events.v1.Event;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Kills the operator right after its first write of each kind, on the way to one restart. */
class CrashIT {
  private final ControlPlane cluster = ControlPlane.shared();
  private final TestNamespace shop = new TestNamespace(cluster);
  private final Set<String> kinds = ConcurrentHashMap.newKeySet();
  private final AtomicReference<JsonNode> lastWrite = new AtomicReference<>();
  private volatile Replica replica;

  @Test
  void aCrashAfterAnyWriteEndsInTheSameState() throws Exception {
    Crds.installFlink(cluster);
    try (Release release = Release.watching(cluster, shop.namespace(), "pollInterval=1s");
        RunningJobs flink = new RunningJobs(shop);
        WriteInterceptor unused =
            new WriteInterceptor(cluster, shop.namespace(), this::freezeAtANewKind)) {
      flink.start("first");
      flink.start("second");
      shop.policy("restart: WhenSafe, " + TestNamespace.SETTINGS);
      replica = release.startReplica();
      while (eventually("a write of a new kind, or the end")
          .until(
              () -> lastWrite.get() != null ? "write" : ended() ? "end" : "",
              seen -> !seen.isEmpty())
          .equals("write")) {
        awaitStored(lastWrite.get());
        replica.close();
        release.expireLease();
        lastWrite.set(null);
        replica = release.startReplica();
      }

      assertThat(kinds)
          .containsExactlyInAnyOrder(
              "keys",
              "Event",
              "ConfigMap CREATE",
              "ConfigMap UPDATE",
              "status",
              "claim",
              "restart",
              "WatermarkReport");
      Stream.of("first", "second").forEach(job -> shop.awaitKeys(job, TestNamespace.KEYS));
      assertThat(
              Stream.of("first", "second")
                  .map(job -> shop.deployment(job).at("/metadata/generation").asInt()))
          .as("each has its keys written once, and one is restarted once")
          .containsExactlyInAnyOrder(2, 3);
      assertThat(
              shop.events().stream()
                  .filter(e -> e.getRegarding().getKind().equals("FlinkDeployment"))
                  .map(Event::getReason))
          .containsExactlyInAnyOrder("SettingsInjected", "SettingsInjected", "Restarted");
      assertThat(shop.events("PolicyAccepted")).hasSize(1);
    }
  }

  private boolean ended() {
    return Set.copyOf(shop.reasons().values()).equals(Set.of("Restarting", "RestartQueued"));
  }

  /** Frozen, it can't do anything more, yet its connection stays open for the write to finish. */
  private synchronized int freezeAtANewKind(JsonNode request) {
    if (lastWrite.get() != null) {
      // Another thread's write, which was on its way and must not count as made.
      return WriteInterceptor.FORBID;
    }
    if (kinds.add(kind(request))) {
      replica.process().freeze();
      lastWrite.set(request);
    }
    return WriteInterceptor.ALLOW;
  }

  private static String kind(JsonNode request) {
    JsonNode object = request.path("object");
    return switch (object.path("kind").asText()) {
      case "FlinkDeployment" -> object.path("spec").has("restartNonce") ? "restart" : "keys";
      case "WatermarkPolicy" -> object.path("status").has("restart") ? "claim" : "status";
      case "ConfigMap" -> "ConfigMap " + request.path("operation").asText();
      default -> object.path("kind").asText();
    };
  }

  private void awaitStored(JsonNode request) {
    String version = request.at("/object/apiVersion").asText();
    String path =
        "/%s/%s/namespaces/%s/%s/%s"
            .formatted(
                version.contains("/") ? "apis" : "api",
                version,
                shop.namespace(),
                request.at("/resource/resource").asText(),
                request.path("name").asText());
    eventually("the write to be stored")
        .until(
            () -> cluster.client().raw(path),
            stored ->
                stored != null
                    && !TestNamespace.tree(stored)
                        .at("/metadata/resourceVersion")
                        .equals(request.at("/oldObject/metadata/resourceVersion")));
  }
}
