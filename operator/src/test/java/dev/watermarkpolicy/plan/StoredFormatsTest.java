package dev.watermarkpolicy.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.watermarkpolicy.api.Json;
import dev.watermarkpolicy.job.Deployment;
import dev.watermarkpolicy.job.Ledger;
import org.junit.jupiter.api.Test;

/** What released versions have stored in clusters. Add to these samples, and never edit one. */
class StoredFormatsTest {
  private static final String DEPLOYMENT =
      """
      metadata:
        annotations:
          watermarkpolicy.dev/policy: p
          watermarkpolicy.dev/restart: 5f2b6c1d9e8a7f30
          watermarkpolicy.dev/keys: '{"kubernetes.operator.plugins.watermark-policy.idle-timeout":"10s","pipeline.auto-watermark-interval":"1s"}'
      spec:
        flinkConfiguration:
          kubernetes.operator.plugins.watermark-policy.idle-timeout: 10s
          kubernetes.operator.plugins.watermark-policy.sources.0.name: pay*
          kubernetes.operator.plugins.watermark-policy.sources.0.out-of-orderness: 1500ms
          pipeline.auto-watermark-interval: 1s
      """;

  private static final String LEDGER =
      """
      {"keys":{"kubernetes.operator.plugins.watermark-policy.idle-timeout":"10s"},"heartbeatFilter":true,"removals":[1780272000],\
      "restart":"5f2b6c1d9e8a7f30","stoppedFor":"uid/3","announced":["0a1b2c3d4e5f6071"],"sequence":7}""";

  @Test
  void keysAndAnnotationsKeepTheirMeaning() {
    World world = new World().edit(DEPLOYMENT);
    Deployment deployment = Deployment.read(world.deployment);
    assertThat(deployment.policy()).isEqualTo("p");
    assertThat(deployment.restartMark()).isEqualTo("5f2b6c1d9e8a7f30");
    assertThat(deployment.configuration().ours()).hasSize(2);
    assertThat(world.reconcile().mirror().file())
        .isEqualTo("sources.0.name=pay*\nsources.0.out-of-orderness=1500ms\n");
    assertThat(world.configuration().has("pipeline.auto-watermark-interval")).isTrue();
  }

  @Test
  void aLedgerIsReadWhole() {
    assertThat(Json.embedded(Ledger.read(LEDGER).write()).properties())
        .containsAll(Json.embedded(LEDGER).properties());
  }
}
