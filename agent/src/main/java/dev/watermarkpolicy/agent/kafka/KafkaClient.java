package dev.watermarkpolicy.agent.kafka;

import dev.watermarkpolicy.agent.access.KafkaClientAccess;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A consumer of the agent's own, which asks for end offsets and reads nothing. It is of the job's
 * own client class, with the job's own properties, so it connects wherever the job does.
 */
public final class KafkaClient implements Broker {
  private static final Duration TIMEOUT = Duration.ofSeconds(3);
  private static final AtomicInteger COUNT = new AtomicInteger();

  private final KafkaClientAccess access;
  private final Object consumer;

  KafkaClient(KafkaClientAccess access, Map<String, String> jobProperties) {
    this.access = access;
    Map<String, String> own = connection(jobProperties);
    String prefix = jobProperties.getOrDefault("client.id.prefix", "flink");
    own.put("client.id", prefix + "-backlog-" + COUNT.incrementAndGet());
    own.put("enable.auto.commit", "false");
    own.put("allow.auto.create.topics", "false");
    // The records of an open transaction are in the log too, and must hold the watermark.
    own.put("isolation.level", "read_uncommitted");
    consumer = access.newConsumer(own);
  }

  /** The job's properties, without those that only say what it reads or under which name. */
  public static Map<String, String> connection(Map<String, String> job) {
    Map<String, String> shared = new HashMap<>(job);
    shared
        .keySet()
        .removeAll(
            List.of(
                "group.id",
                "group.instance.id",
                "group.protocol",
                "group.remote.assignor",
                "interceptor.classes",
                "client.id",
                "client.id.prefix",
                "auto.offset.reset",
                "isolation.level",
                "enable.auto.commit",
                "commit.offsets.on.checkpoint",
                "partition.discovery.interval.ms"));
    return shared;
  }

  @Override
  public Map<Object, Long> endOffsets(Set<Object> partitions) {
    // Metadata is kept only for assigned topics. Nothing is fetched, as this never polls.
    if (!access.assignment.call(consumer).equals(partitions)) {
      access.assign.call(consumer, partitions);
    }
    return access.endOffsets.call(consumer, partitions, TIMEOUT);
  }

  @Override
  public List<Object> partitions() {
    List<Object> partitions = new ArrayList<>();
    access
        .listTopics
        .call(consumer, TIMEOUT)
        .forEach(
            (topic, infos) -> {
              for (Object info : infos) {
                partitions.add(access.newPartition(topic, access.infoPartition.get(info)));
              }
            });
    return partitions;
  }

  @Override
  public void wakeup() {
    access.wakeup.call(consumer);
  }

  @Override
  public void close() {
    access.close.call(consumer);
  }

  /** Whether the cluster has no such topic. Throws unless some broker answers in time. */
  public static boolean lacks(
      KafkaClientAccess access, Map<String, String> jobProperties, String topic) {
    KafkaClient client = new KafkaClient(access, jobProperties);
    try {
      return !access.listTopics.call(client.consumer, TIMEOUT).containsKey(topic);
    } finally {
      client.close();
    }
  }
}
