package dev.watermarkpolicy.admission;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class RecentNeedsTest {
  private static final Need NEED =
      new Need("orders-watermark-policy", false, "jar", AgentJar.Presence.PRESENT);

  private final Map<String, Need> planned = new HashMap<>();
  private long nanos;
  private final RecentNeeds needs =
      new RecentNeeds(
          (namespace, name) -> Optional.ofNullable(planned.get(namespace + "/" + name)),
          () -> nanos);

  @Test
  void aNewNeedIsSeenAtOnceAndOnlyInItsNamespace() {
    assertThat(needs.of("shop", "orders")).isEmpty();
    planned.put("shop/orders", NEED);

    assertThat(needs.of("shop", "orders")).contains(NEED);
    assertThat(needs.of("bank", "orders")).isEmpty();
  }

  @Test
  void aNeedIsRememberedForASecond() {
    planned.put("shop/orders", NEED);
    needs.of("shop", "orders");
    planned.clear();

    nanos = Duration.ofMillis(999).toNanos();
    assertThat(needs.of("shop", "orders")).contains(NEED);
    nanos = Duration.ofSeconds(1).toNanos();
    assertThat(needs.of("shop", "orders")).isEmpty();
  }
}
