package dev.watermarkpolicy.agent.access;

import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** {@code KafkaSourceEnumerator} and its subscribers: which partitions go to which subtask. */
public final class KafkaEnumeratorAccess {
  /** Takes a partition and the parallelism, and gives the subtask. */
  public final TypedMethod<Integer> ownerOfPartition;

  public final Predicate<Object> isSubscribed;

  /** Throws for a subscriber of the job's own making. */
  public KafkaEnumeratorAccess(Class<?> reader, Object subscriber, KafkaClientAccess client) {
    ownerOfPartition =
        TypedMethod.of(
            Classes.sibling(reader, KafkaNames.READER, KafkaNames.ENUMERATOR),
            "getSplitOwner",
            Integer.class,
            client.partitionClass,
            int.class);
    Class<?> type = subscriber.getClass();
    if (type.getName().endsWith(".subscriber.TopicListSubscriber")) {
      List<?> topics = TypedField.<List<?>>of(type, "topics", List.class).get(subscriber);
      isSubscribed = partition -> topics.contains(client.topic.get(partition));
    } else if (type.getName().endsWith(".subscriber.TopicPatternSubscriber")) {
      Pattern pattern = TypedField.<Pattern>of(type, "topicPattern", Pattern.class).get(subscriber);
      isSubscribed = partition -> pattern.matcher(client.topic.get(partition)).matches();
    } else if (type.getName().endsWith(".subscriber.PartitionSetSubscriber")) {
      isSubscribed =
          TypedField.<Set<?>>of(type, "subscribedPartitions", Set.class).get(subscriber)::contains;
    } else {
      throw new IllegalStateException(type.getName() + " is not the connector's");
    }
  }
}
