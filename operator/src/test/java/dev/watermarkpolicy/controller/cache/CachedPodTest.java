package dev.watermarkpolicy.controller.cache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.watermarkpolicy.testing.Manifests;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CachedPodTest {
  private static final String POD =
      """
      metadata: {name: orders-1, namespace: shop}
      spec: {volumes: [{name: watermark-agent, configMap: {name: jar}}]}
      status: {containerStatuses: [{state: {running: {startedAt: "2026-01-01T00:00:05Z"}}}]}
      """;

  /** Kubernetes gives both times in whole seconds, and admission writes the jar before the pod. */
  @ParameterizedTest
  @CsvSource({"04,false", "05,false", "06,true", ",true"})
  void aPodStartedBeforeItsJarOnlyIfThatIsGoneOrOfALaterSecond(String second, boolean before) {
    String map = "metadata: {name: jar, creationTimestamp: '2026-01-01T00:00:%sZ'}";
    Optional<CachedAgentJar> jar =
        Optional.ofNullable(second)
            .map(it -> new CachedAgentJar(Manifests.yaml(map.formatted(it))));

    var taskManager = new CachedPod(Manifests.yaml(POD)).taskManager(jar).orElseThrow();

    assertThat(taskManager.startedBeforeJar()).isEqualTo(before);
  }
}
