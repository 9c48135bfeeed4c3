package dev.watermarkpolicy.agent.kafka;

import dev.watermarkpolicy.agent.access.KafkaEnumeratorAccess;
import dev.watermarkpolicy.agent.access.KafkaReaderAccess;
import dev.watermarkpolicy.agent.access.SubscriberAccess;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.stream.Collectors;
import org.apache.flink.api.connector.source.SourceReaderContext;

/** What a {@code KafkaSource} subscribes to, which the connector tells only its enumerator. */
public final class Subscription {
  /** They must fit a gauge. */
  private static final int MOST_TOPICS = 64;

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

  /** The first of a reader's topics, or the text of its pattern; none if that can't be told. */
  public static List<String> topicsOf(Object reader) {
    return of(reader)
        .map(
            it ->
                it.pattern == null
                    ? it.topics.subList(0, Math.min(it.topics.size(), MOST_TOPICS))
                    : List.of(it.pattern.pattern()))
        .orElse(List.of());
  }

  /**
   * Whether this reader, or by its pattern another of the same job, would read any of these topics.
   */
  public static boolean mayRead(Object reader, Set<String> topics) {
    List<Object> readers;
    synchronized (SUBSCRIBER_OF_READER) {
      readers = new ArrayList<>(SUBSCRIBER_OF_READER.keySet());
    }
    return of(reader).isEmpty()
        || readers.stream()
            .filter(other -> other.getClass() == reader.getClass())
            .flatMap(
                other -> of(other).filter(it -> other == reader || it.pattern != null).stream())
            .anyMatch(subscription -> topics.stream().anyMatch(subscription::reads));
  }

  private static Optional<SubscriberAccess> of(Object reader) {
    try {
      return Optional.ofNullable(SUBSCRIBER_OF_READER.get(reader)).map(SubscriberAccess::new);
    } catch (IllegalStateException ofTheJobsOwnMaking) {
      return Optional.empty();
    }
  }
}
