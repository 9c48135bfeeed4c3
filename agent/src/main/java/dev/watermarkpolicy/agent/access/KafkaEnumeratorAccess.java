package dev.watermarkpolicy.agent.access;

import java.util.Set;
import java.util.function.Predicate;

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
    SubscriberAccess subscription = new SubscriberAccess(subscriber);
    Set<?> chosen = subscription.partitions;
    isSubscribed =
        chosen != null
            ? chosen::contains
            : partition -> subscription.reads(client.topic.get(partition));
  }
}
