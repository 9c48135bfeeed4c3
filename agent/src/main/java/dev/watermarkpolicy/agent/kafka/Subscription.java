package dev.watermarkpolicy.agent.kafka;

import dev.watermarkpolicy.agent.support.Reflect;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.regex.Pattern;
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
  static List<String> shareOf(Object reader, List<Object> partitions) {
    Object subscriber = SUBSCRIBER_OF_READER.get(reader);
    if (subscriber == null) {
      throw new IllegalStateException("its KafkaSource is not woven");
    }
    SourceReaderContext context = (SourceReaderContext) Reflect.get(reader, "context");
    Class<?> enumerator = KafkaReaders.enumeratorClass(reader);
    return partitions.stream()
        .filter(partition -> includes(subscriber, partition))
        .filter(
            partition ->
                owner(enumerator, partition, context.currentParallelism())
                    == context.getIndexOfSubtask())
        .map(Object::toString)
        .sorted()
        .collect(Collectors.toList());
  }

  private static boolean includes(Object subscriber, Object partition) {
    String topic = (String) Reflect.get(partition, "topic");
    if (Reflect.classEndingIn(subscriber, ".subscriber.TopicListSubscriber") != null) {
      return ((Collection<?>) Reflect.get(subscriber, "topics")).contains(topic);
    }
    if (Reflect.classEndingIn(subscriber, ".subscriber.TopicPatternSubscriber") != null) {
      return ((Pattern) Reflect.get(subscriber, "topicPattern")).matcher(topic).matches();
    }
    if (Reflect.classEndingIn(subscriber, ".subscriber.PartitionSetSubscriber") != null) {
      return ((Collection<?>) Reflect.get(subscriber, "subscribedPartitions")).contains(partition);
    }
    throw new IllegalStateException(subscriber.getClass().getName() + " is not the connector's");
  }

  private static int owner(Class<?> enumerator, Object partition, int parallelism) {
    try {
      Method rule = enumerator.getDeclaredMethod("getSplitOwner", partition.getClass(), int.class);
      rule.setAccessible(true);
      return (Integer) rule.invoke(null, partition, parallelism);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }
}
