package dev.watermarkpolicy.agent.kafka;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.watermarkpolicy.agent.support.Reflect;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Consumes a heartbeat in place of the job's deserializer. */
public final class Heartbeats {
  public static final String HEADER = "watermarkpolicy.dev/heartbeat";

  private Heartbeats() {}

  /** Called from the connector's record emitter, for a record that has the header. */
  public static void consume(Object record, Object header, Object output, Object splitState) {
    // Otherwise a checkpoint and the committed offset would stay behind it, and the partition would
    // never count as read to its end.
    Reflect.set(splitState, "currentOffset", (Long) Reflect.get(record, "offset") + 1);
    byte[] value = (byte[]) Reflect.call(Reflect.method(header.getClass(), "value"), header);
    HeartbeatTarget target = targetBehind(output);
    if (target != null) {
      eventTime(value, (Long) Reflect.get(record, "timestamp")).ifPresent(target::onHeartbeat);
    }
  }

  /**
   * A value that cannot be read gives no time. The record's timestamp would be no substitute: the
   * broker may have overwritten it with its clock.
   */
  static OptionalLong eventTime(byte @Nullable [] headerValue, long recordTimestamp) {
    if (headerValue == null || headerValue.length == 0) {
      return recordTimestamp < 0 ? OptionalLong.empty() : OptionalLong.of(recordTimestamp);
    }
    try {
      return OptionalLong.of(Long.parseLong(new String(headerValue, US_ASCII).strip()));
    } catch (NumberFormatException e) {
      return OptionalLong.empty();
    }
  }

  private static @Nullable HeartbeatTarget targetBehind(Object output) {
    Object inner = output;
    // Rate limiting and end-of-stream checks each wrap the split's output.
    while (Reflect.has(inner, "sourceOutput")) {
      inner = Reflect.get(inner, "sourceOutput");
    }
    Object generator =
        Reflect.has(inner, "watermarkGenerator") ? Reflect.get(inner, "watermarkGenerator") : null;
    return generator instanceof HeartbeatTarget ? (HeartbeatTarget) generator : null;
  }
}
