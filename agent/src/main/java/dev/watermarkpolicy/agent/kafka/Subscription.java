package dev.watermarkpolicy.agent.kafka;

import dev.watermarkpolicy.agent.access.KafkaEnumeratorAccess;
import dev.watermarkpolicy.agent.access.KafkaReaderAccess;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.stream.Collectors;
import org.apache.flink.api.connector.source.SourceReaderContext;

/** What a {@code KafkaSource} subscribes to, which the connector tells only its enumerator. */
public final class Subscription {
  private static final Map<Object, Object> SUBSCRIBER_OF_READER =
      Collections.synchronizedMap(new WeakHashMap<>());

  private Subscription() {}

  /** Called from the source, as it makes a reader. */
  public static void readerCreated(Object reader, Object subscriber) {
    SUBSCRIBER_OF_READER.put(reader, subscriber);
  }

  /**
   * The ids of those of the broker's partitions that the enumerator gives to this reader, by the
   * connector's own rule. Throws for a subscriber of the job's own making.
   */
  static List<String> shareOf(Object reader, KafkaReaderAccess access, List<Object> partitions) {
    Object subscriber = SUBSCRIBER_OF_READER.get(reader);
    if (subscriber == null) {
      throw new IllegalStateException("its KafkaSource is not woven");
    }
    SourceReaderContext context = access.context.get(reader);
    KafkaEnumeratorAccess enumerator =
        new KafkaEnumeratorAccess(reader.getClass(), subscriber, access.client);
    return partitions.stream()
        .filter(enumerator.isSubscribed)
        .filter(
            partition ->
                enumerator.ownerOfPartition.call(null, partition, context.currentParallelism())
                    == context.getIndexOfSubtask())
        .map(Object::toString)
        .sorted()
        .collect(Collectors.toList());
  }
}
