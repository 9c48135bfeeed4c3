package dev.watermarkpolicy.agent.late;

import dev.watermarkpolicy.agent.access.Classes;
import dev.watermarkpolicy.agent.access.KafkaClientAccess;
import dev.watermarkpolicy.agent.access.KafkaProducerAccess;
import dev.watermarkpolicy.agent.kafka.KafkaClient;
import dev.watermarkpolicy.protocol.LateTopic;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A producer of the job's own client class, with the job's own connection settings. What Kafka's
 * exceptions say can quote a credential, so only their classes are looked at.
 */
public final class LateProducer {
  private static final AtomicInteger COUNT = new AtomicInteger();

  private final KafkaProducerAccess access;
  private final KafkaClientAccess client;
  private final Map<String, String> jobProperties;
  private @Nullable Object producer;

  LateProducer(
      KafkaProducerAccess access, KafkaClientAccess client, Map<String, String> jobProperties) {
    this.access = access;
    this.client = client;
    this.jobProperties = jobProperties;
  }

  /** Called from every producer's metadata; {@code ours} is null in the job's own. */
  public static void metadataRequested(@Nullable Object ours, Object request) {
    if (ours != null) {
      KafkaProducerAccess.forbidCreation(request.getClass()).accept(request);
    }
  }

  /** What keeps this job from the topic, or null if it is there. */
  LateTopic.@Nullable Fault check(String topic) {
    try {
      access.partitionsFor.call(producer(), topic);
      return null;
    } catch (RuntimeException e) {
      return faultOf(e, topic);
    }
  }

  /**
   * Waits until all replicas have each copy, or it has failed. The faults are in the copies' order,
   * and null stands for success.
   */
  List<LateTopic.@Nullable Fault> write(List<Copy> copies) {
    // Each send to a topic that can't be found would wait for it anew.
    Map<String, Optional<LateTopic.Fault>> absent = new HashMap<>();
    List<Future<?>> sent = new ArrayList<>();
    for (Copy copy : copies) {
      boolean found =
          absent.computeIfAbsent(copy.topic, topic -> Optional.ofNullable(check(topic))).isEmpty();
      sent.add(found ? send(copy) : CompletableFuture.completedFuture(copy));
    }
    Map<List<Object>, LateTopic.Fault> known = new HashMap<>();
    List<LateTopic.@Nullable Fault> faults = new ArrayList<>();
    for (int i = 0; i < copies.size(); i++) {
      String topic = copies.get(i).topic;
      try {
        sent.get(i).get();
        faults.add(absent.getOrDefault(topic, Optional.empty()).orElse(null));
      } catch (ExecutionException e) {
        Throwable cause = e.getCause() == null ? e : e.getCause();
        faults.add(
            known.computeIfAbsent(List.of(topic, cause.getClass()), key -> faultOf(cause, topic)));
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        faults.add(LateTopic.Fault.BROKER_UNREACHABLE);
      }
    }
    return faults;
  }

  private Future<?> send(Copy copy) {
    try {
      return access.send.call(producer(), copy.record);
    } catch (RuntimeException e) {
      return CompletableFuture.failedFuture(e);
    }
  }

  void close() {
    if (producer != null) {
      access.close.call(producer, Duration.ZERO);
    }
  }

  private Object producer() {
    if (producer == null) {
      Map<String, Object> own = new HashMap<>(KafkaClient.connection(jobProperties));
      // A job may share one set of properties with its sink.
      own.keySet()
          .removeAll(
              List.of(
                  "transactional.id",
                  "partitioner.class",
                  "key.deserializer",
                  "value.deserializer"));
      own.put(
          "client.id",
          jobProperties.getOrDefault("client.id.prefix", "flink")
              + "-late-"
              + COUNT.incrementAndGet());
      own.put("key.serializer", access.serializerClass);
      own.put("value.serializer", access.serializerClass);
      own.put("acks", "all");
      // It would need a right on the cluster, and a copy may come twice anyway.
      own.put("enable.idempotence", "false");
      // A record may have fitted its own topic only compressed. This one needs no library.
      own.put("compression.type", "gzip");
      own.put("max.request.size", CopyWriter.MOST_BYTES);
      own.put("buffer.memory", 2L * CopyWriter.MOST_BYTES);
      own.put("linger.ms", 5);
      own.put("max.block.ms", 2000);
      own.put("request.timeout.ms", 4000);
      own.put("delivery.timeout.ms", 5000);
      own.put("metadata.max.age.ms", 30_000);
      producer = access.newProducer(own);
    }
    return producer;
  }

  private LateTopic.Fault faultOf(Throwable failure, String topic) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      Class<?> type = cause.getClass();
      if (is(type, ".AuthorizationException") || is(type, ".AuthenticationException")) {
        return LateTopic.Fault.NOT_AUTHORIZED;
      }
      if (is(type, ".RecordTooLargeException") || is(type, ".RecordBatchTooLargeException")) {
        return LateTopic.Fault.RECORD_TOO_LARGE;
      }
      if (is(type, ".RetriableException")) {
        return isKnownToLack(topic)
            ? LateTopic.Fault.TOPIC_NOT_FOUND
            : LateTopic.Fault.BROKER_UNREACHABLE;
      }
    }
    return LateTopic.Fault.REJECTED;
  }

  private static boolean is(Class<?> type, String ending) {
    return Classes.endingIn(type, ending) != null;
  }

  /** A producer times out alike on a missing topic and a missing broker. */
  private boolean isKnownToLack(String topic) {
    try {
      return KafkaClient.lacks(client, jobProperties, topic);
    } catch (RuntimeException noAnswer) {
      return false;
    }
  }
}
