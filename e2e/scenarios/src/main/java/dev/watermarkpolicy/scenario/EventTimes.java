package dev.watermarkpolicy.scenario;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import org.apache.flink.api.common.serialization.AbstractDeserializationSchema;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;

/**
 * Reads the {@code ts} field of a JSON record, negated for a heartbeat. Anything else fails the
 * job.
 */
final class EventTimes extends AbstractDeserializationSchema<Long> {
  private static final long serialVersionUID = 1;
  private static final ObjectMapper JSON = new ObjectMapper();

  EventTimes() {
    super(Types.LONG);
  }

  static Long ofLine(String line) throws IOException {
    return new EventTimes().deserialize(line.getBytes(StandardCharsets.UTF_8));
  }

  @Override
  public Long deserialize(byte[] message) throws IOException {
    JsonNode record = JSON.readTree(message);
    long time = record.required("ts").longValue();
    return record.path("kind").asText().equals("heartbeat") ? -time : time;
  }
}
