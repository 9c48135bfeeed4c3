package dev.watermarkpolicy.agent.kafka;

import dev.watermarkpolicy.agent.support.Reflect;
import java.lang.reflect.Constructor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A consumer of the agent's own, which asks for end offsets and reads nothing. It is of the job's
 * own client class, with the job's own properties, so it connects wherever the job does.
 */
final class KafkaClient {
  private static final Duration TIMEOUT = Duration.ofSeconds(3);
  private static final AtomicInteger COUNT = new AtomicInteger();

  private final Object consumer;

  KafkaClient(Class<?> consumerClass, Map<String, String> jobProperties) {
    try {
      consumer = consumerClass.getConstructor(Map.class).newInstance(properties(jobProperties));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e.getCause() == null ? e : e.getCause());
    }
  }

  static Map<String, String> properties(Map<String, String> job) {
    Map<String, String> own = new HashMap<>(job);
    own.keySet()
        .removeAll(
            List.of(
                "group.id",
                "group.instance.id",
                "group.protocol",
                "group.remote.assignor",
                "interceptor.classes"));
    own.put(
        "client.id",
        job.getOrDefault("client.id.prefix", "flink") + "-backlog-" + COUNT.incrementAndGet());
    own.put("enable.auto.commit", "false");
    own.put("allow.auto.create.topics", "false");
    // The records of an open transaction are in the log too, and must hold the watermark.
    own.put("isolation.level", "read_uncommitted");
    return own;
  }

  static Class<?> topicPartitionClass(Class<?> consumerClass) {
    String name = consumerClass.getName();
    String root = name.substring(0, name.lastIndexOf(".clients.consumer."));
    try {
      return Class.forName(root + ".common.TopicPartition", false, consumerClass.getClassLoader());
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Throws if the leader of any partition does not answer in time. */
  Map<?, ?> endOffsets(Collection<Object> partitions) {
    Class<?> type = consumer.getClass();
    // Metadata is kept only for assigned topics. Nothing is fetched, as this never polls.
    if (!((Collection<?>) Reflect.call(Reflect.method(type, "assignment"), consumer))
        .containsAll(partitions)) {
      Reflect.call(Reflect.method(type, "assign", Collection.class), consumer, partitions);
    }
    return (Map<?, ?>)
        Reflect.call(
            Reflect.method(type, "endOffsets", Collection.class, Duration.class),
            consumer,
            partitions,
            TIMEOUT);
  }

  /** Every partition that the job may see. Throws unless some broker answers in time. */
  List<Object> partitions() {
    Map<?, ?> topics =
        (Map<?, ?>)
            Reflect.call(
                Reflect.method(consumer.getClass(), "listTopics", Duration.class),
                consumer,
                TIMEOUT);
    List<Object> partitions = new ArrayList<>();
    try {
      Constructor<?> partition =
          topicPartitionClass(consumer.getClass()).getConstructor(String.class, int.class);
      for (Map.Entry<?, ?> topic : topics.entrySet()) {
        for (Object info : (List<?>) topic.getValue()) {
          partitions.add(partition.newInstance(topic.getKey(), Reflect.get(info, "partition")));
        }
      }
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
    return partitions;
  }

  /** The only method that another thread may call. */
  void wakeup() {
    Reflect.call(Reflect.method(consumer.getClass(), "wakeup"), consumer);
  }

  void close() {
    Reflect.call(Reflect.method(consumer.getClass(), "close"), consumer);
  }
}
