package dev.watermarkpolicy.testing;

/** Changes to a policy's spec that ask for heartbeats, for {@link Manifests#policy}. */
public final class Heartbeats {
  /** What the agent adds to a report once it filters. */
  public static final String FILTERING =
      "{filtersHeartbeats: true, kafkaGroup: own, idleTimeoutMs: null}";

  private Heartbeats() {}

  /**
   * Heartbeats that the agent filters, in place of the idle timeout, with these changes to them.
   */
  public static String spec(String changes) {
    var heartbeat =
        Manifests.yaml(
            """
            bootstrapServers: kafka:9092
            topics: [orders]
            eventTime: {jsonPointer: /ts}
            payload: '{"ts":${timestampMillis}}'
            filter: Agent
            """);
    return "{maxProducerLag: 8s, watermark: {idleTimeout: null}, heartbeat: %s}"
        .formatted(Manifests.merge(heartbeat, changes));
  }
}
