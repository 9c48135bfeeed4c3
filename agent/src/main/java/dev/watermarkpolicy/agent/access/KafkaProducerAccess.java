package dev.watermarkpolicy.agent.access;

import java.lang.reflect.Constructor;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What it takes to copy a record with the Kafka client that one job bundles. */
public final class KafkaProducerAccess {
  public final Class<?> metadataClass;
  public final Class<?> serializerClass;

  // KafkaProducer
  public final TypedMethod<Future<?>> send;
  public final TypedMethod<List<?>> partitionsFor;
  public final TypedMethod<Void> close;
  private final TypedField<Object> metadata;
  private final TypedField<Object> metadataMark;
  private final Constructor<?> newProducer;

  // ConsumerRecord and ProducerRecord
  public final TypedField<String> topic;
  public final TypedField<Integer> partition;
  public final TypedField<Long> offset;
  public final TypedField<Long> timestamp;
  public final TypedField<Object> key;
  public final TypedField<Object> value;
  public final TypedField<Iterable<Object>> headers;
  private final Constructor<?> newRecord;

  // Header
  public final TypedMethod<String> headerKey;
  public final TypedMethod<byte[]> headerValue;
  private final Constructor<?> newHeader;

  public KafkaProducerAccess(KafkaClientAccess client) {
    Class<?> producer = client.sibling(".clients.producer.KafkaProducer");
    Class<?> written = client.sibling(".clients.producer.ProducerRecord");
    Class<?> read = client.sibling(".clients.consumer.ConsumerRecord");
    Class<?> header = client.sibling(".common.header.Header");
    serializerClass = client.sibling(".common.serialization.ByteArraySerializer");
    send = TypedMethod.of(producer, "send", Future.class, written);
    partitionsFor = TypedMethod.of(producer, "partitionsFor", List.class, String.class);
    close = TypedMethod.of(producer, "close", Void.class, Duration.class);
    metadata = TypedField.of(producer, "metadata", Object.class);
    metadataClass = metadata.declaredType();
    metadataMark = TypedField.of(metadataClass, MergeAccess.ADDED_FIELD, Object.class);
    forbidCreation(client.sibling(".common.requests.MetadataRequest$Builder"));
    topic = TypedField.of(read, "topic", String.class);
    partition = TypedField.of(read, "partition", Integer.class);
    offset = TypedField.of(read, "offset", Long.class);
    timestamp = TypedField.of(read, "timestamp", Long.class);
    key = TypedField.of(read, "key", Object.class);
    value = TypedField.of(read, "value", Object.class);
    headers = TypedField.of(read, "headers", Iterable.class);
    headerKey = TypedMethod.of(header, "key", String.class);
    headerValue = TypedMethod.of(header, "value", byte[].class);
    newProducer = Classes.constructor(producer, Map.class);
    newRecord =
        Classes.constructor(
            written,
            String.class,
            Integer.class,
            Long.class,
            Object.class,
            Object.class,
            Iterable.class);
    Class<?> recordHeader = client.sibling(".common.header.internals.RecordHeader");
    newHeader = Classes.constructor(recordHeader, String.class, byte[].class);
  }

  /** Gives what turns off the creation of topics in a {@code MetadataRequest.Builder}. */
  public static Consumer<Object> forbidCreation(Class<?> builder) {
    TypedField<Object> data = TypedField.of(builder, "data", Object.class);
    TypedField<Boolean> allowed =
        TypedField.of(data.declaredType(), "allowAutoTopicCreation", Boolean.class);
    return request -> allowed.set(data.get(request), false);
  }

  /** One that has no broker create a topic. */
  public Object newProducer(Map<String, Object> properties) {
    Object producer = Classes.create(newProducer, properties);
    metadataMark.set(metadata.get(producer), true);
    return producer;
  }

  /** The producer chooses its partition. */
  public Object newRecord(
      String topicName,
      @Nullable Long time,
      @Nullable Object keyBytes,
      @Nullable Object valueBytes,
      List<Object> allHeaders) {
    return Classes.create(newRecord, topicName, null, time, keyBytes, valueBytes, allHeaders);
  }

  public Object newHeader(String name, byte[] bytes) {
    return Classes.create(newHeader, name, bytes);
  }
}
