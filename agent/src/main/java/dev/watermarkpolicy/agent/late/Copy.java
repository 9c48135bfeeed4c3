package dev.watermarkpolicy.agent.late;

import dev.watermarkpolicy.agent.access.KafkaProducerAccess;
import dev.watermarkpolicy.agent.kafka.Heartbeats;
import dev.watermarkpolicy.agent.support.Time;
import dev.watermarkpolicy.protocol.LateTopic;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One record on its way to a late topic. */
final class Copy {
  /** What a record takes beside its key, value and headers. */
  private static final int OVERHEAD_BYTES = 512;

  private static final String HEADER = "watermarkpolicy.dev/";
  private static final String OFFSET_HEADER = HEADER + "offset";

  final String topic;
  final Object record;
  final long bytes;
  final long since = Time.SYSTEM.monotonicMillis();
  final CopyCounts counts;

  private Copy(String topic, Object record, long bytes, CopyCounts counts) {
    this.topic = topic;
    this.record = record;
    this.bytes = bytes;
    this.counts = counts;
  }

  /** Null for a heartbeat, and for a record that is a copy itself. */
  static @Nullable Copy of(
      KafkaProducerAccess access, Object read, long eventTime, long watermark, CopyCounts counts) {
    Object key = access.key.find(read);
    Object value = access.value.find(read);
    long bytes = sizeOf(access, read);
    List<Object> headers = new ArrayList<>();
    for (Object header : access.headers.get(read)) {
      String name = access.headerKey.call(header);
      if (name.equals(Heartbeats.HEADER) || name.equals(OFFSET_HEADER)) {
        return null;
      }
      headers.add(header);
      bytes += name.length() + length(access.headerValue.call(header));
    }
    headers.add(access.newHeader(HEADER + "partition", digits(access.partition.get(read))));
    headers.add(access.newHeader(OFFSET_HEADER, digits(access.offset.get(read))));
    headers.add(access.newHeader(HEADER + "event-time", digits(eventTime)));
    headers.add(access.newHeader(HEADER + "watermark", digits(watermark)));
    long timestamp = access.timestamp.get(read);
    String topic = LateTopic.of(access.topic.get(read));
    return new Copy(
        topic,
        access.newRecord(topic, timestamp < 0 ? null : timestamp, key, value, headers),
        bytes,
        counts);
  }

  /** Without its headers. */
  static long sizeOf(KafkaProducerAccess access, Object read) {
    return (long) OVERHEAD_BYTES + length(access.key.find(read)) + length(access.value.find(read));
  }

  private static byte[] digits(long number) {
    return Long.toString(number).getBytes(StandardCharsets.US_ASCII);
  }

  private static int length(@Nullable Object bytes) {
    return bytes instanceof byte[] ? ((byte[]) bytes).length : 0;
  }
}
