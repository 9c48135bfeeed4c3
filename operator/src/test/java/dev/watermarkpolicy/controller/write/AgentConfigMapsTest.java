package dev.watermarkpolicy.controller.write;

import static dev.watermarkpolicy.admission.AgentJar.Presence.COMING;
import static dev.watermarkpolicy.admission.AgentJar.Presence.MISSING;
import static dev.watermarkpolicy.admission.AgentJar.Presence.PRESENT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.watermarkpolicy.admission.AgentJar;
import dev.watermarkpolicy.controller.cache.Caches;
import dev.watermarkpolicy.controller.status.ControllerMeters;
import dev.watermarkpolicy.controller.status.Outcomes;
import dev.watermarkpolicy.controller.watch.Watched;
import dev.watermarkpolicy.kit.MockApiServer;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.server.mock.KubernetesCrudDispatcher;
import io.fabric8.mockwebserver.http.MockResponse;
import io.fabric8.mockwebserver.http.RecordedRequest;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What admission is told about the jar, for each way in which its write can end. */
class AgentConfigMapsTest {
  private static final int CREATED = 201;
  private static final Duration UNTIL_IT_ENDS = Duration.ofMinutes(1);

  /** The status with which the server answers each POST. */
  private volatile CompletableFuture<Integer> answer = new CompletableFuture<>();

  private volatile Instant now = Instant.EPOCH;

  @AutoClose
  private final MockApiServer server =
      new MockApiServer(
          new KubernetesCrudDispatcher(MockApiServer.KINDS) {
            @Override
            public MockResponse dispatch(RecordedRequest request) {
              return request.getMethod().equals("POST") && answer.join() != CREATED
                  ? new MockResponse().setResponseCode(answer.join())
                  : super.dispatch(request);
            }
          });

  @AutoClose
  private final KubernetesClient impatient =
      new KubernetesClientBuilder()
          .withConfig(
              new ConfigBuilder(server.client().getConfiguration())
                  .withRequestTimeout(200)
                  .withRequestRetryBackoffLimit(0)
                  .build())
          .build();

  private final Clock clock = ((InstantSource) () -> now).withZone(ZoneOffset.UTC);
  private final Caches caches = new Caches(new Watched(server.client(), Set.of()), false, clock);

  @AutoClose
  private final AgentConfigMaps jars =
      new AgentConfigMaps(
          impatient,
          AgentJar.of("the agent".getBytes(UTF_8)),
          caches,
          new ControllerMeters(new SimpleMeterRegistry(), new Outcomes(policy -> {})),
          clock);

  @AfterEach
  void releaseTheServer() {
    answer.complete(CREATED);
  }

  @Test
  void podsWaitTwoMinutesAtMostForAWriteThatGetsNoAnswer() {
    assertThat(jars.supply("shop", Duration.ZERO)).isEqualTo(COMING);
    now = now.plusSeconds(119);
    assertThat(jars.supply("shop", Duration.ZERO)).isEqualTo(COMING);
    now = now.plusSeconds(1);
    assertThat(jars.supply("shop", Duration.ZERO)).isEqualTo(MISSING);

    answer.complete(CREATED);

    assertThat(jars.supply("shop", UNTIL_IT_ENDS)).isEqualTo(PRESENT);
  }

  @ParameterizedTest
  @ValueSource(ints = {408, 409, 429, 500, 504})
  void podsWaitThroughAFailureThatMayPass(int status) {
    answer.complete(status);
    assertThat(jars.supply("shop", UNTIL_IT_ENDS)).isEqualTo(COMING);

    answer = CompletableFuture.completedFuture(CREATED);
    now = now.plusSeconds(2);

    assertThat(jars.supply("shop", UNTIL_IT_ENDS)).isEqualTo(PRESENT);
  }

  @Test
  void podsWaitTwoMinutesAtMostForWritesThatKeepFailing() {
    answer.complete(500);
    for (int attempt = 0; attempt < 4; attempt++) {
      assertThat(jars.supply("shop", UNTIL_IT_ENDS)).isEqualTo(COMING);
      now = now.plusSeconds(30);
    }
    assertThat(jars.supply("shop", UNTIL_IT_ENDS)).isEqualTo(MISSING);
  }

  @Test
  void podsDoNotWaitForAWriteThatWasRejected() {
    answer.complete(403);

    assertThat(jars.supply("shop", UNTIL_IT_ENDS)).isEqualTo(MISSING);
  }

  @Test
  void theWriteOutlastsTheClientsUsualTimeout() {
    assertThat(jars.supply("shop", Duration.ZERO)).isEqualTo(COMING);
    await().atMost(UNTIL_IT_ENDS).until(() -> !server.writes.isEmpty());
    var control = impatient.resource("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: control}");
    assertThatThrownBy(control::create).isInstanceOf(KubernetesClientException.class);

    answer.complete(CREATED);

    assertThat(jars.supply("shop", UNTIL_IT_ENDS)).isEqualTo(PRESENT);
  }
}
