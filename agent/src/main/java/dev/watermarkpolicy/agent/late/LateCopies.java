package dev.watermarkpolicy.agent.late;

import dev.watermarkpolicy.agent.access.KafkaClientAccess;
import dev.watermarkpolicy.agent.access.KafkaProducerAccess;
import dev.watermarkpolicy.agent.decide.LateRecordKeeper;
import dev.watermarkpolicy.agent.kafka.KafkaClient;
import dev.watermarkpolicy.agent.kafka.KafkaReader;
import dev.watermarkpolicy.agent.kafka.Subscription;
import dev.watermarkpolicy.agent.support.Time;
import dev.watermarkpolicy.agent.support.Woven;
import dev.watermarkpolicy.protocol.LateTopic;
import dev.watermarkpolicy.protocol.Obstacle;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.jspecify.annotations.Nullable;

/** Copies the late records of one source or assigner, from the Kafka reader in its task. */
public final class LateCopies implements LateRecordKeeper {
  /** Longer than a copy can stay unsettled, and only in case the writer hangs. */
  private static final long LONGEST_CHECKPOINT_WAIT_MS = 2 * CopyWriter.WAIT_MS;

  private static final long CLOSE_WAIT_MS = 2000;
  private static final int MOST_FAULTS_NAMED = 10;

  /** By their source operator, for as long as it runs. */
  private static final Map<Object, List<LateCopies>> OF_SOURCE = new ConcurrentHashMap<>();

  private final KafkaReader reader;
  private final KafkaProducerAccess access;
  private final Object source;
  private final Supplier<CopyWriter> join;
  private final Marked marked;
  private final CopyCounts counts = new CopyCounts();
  private volatile Set<String> lateTopics = Set.of();
  private volatile @Nullable CopyWriter writer;
  private boolean closed;
  private boolean refused;

  /** What the emitter looks at after each record. A source and its assigners share it. */
  private static final class Marked {
    @Nullable LateCopies by;
    long eventTime;
    long watermark;
  }

  /** Throws if the connector or its client is not laid out as expected. */
  public LateCopies(KafkaReader reader, AbstractStreamOperator<?> source) {
    this.reader = reader;
    this.source = source;
    KafkaClientAccess client = reader.access.client;
    access = new KafkaProducerAccess(reader.reader.getClass(), client);
    if (!Woven.is(access.metadataClass)) {
      throw new IllegalStateException(access.metadataClass.getName() + " is not woven");
    }
    Object emitter = access.emitter.get(reader.reader);
    if (access.emitterState.find(emitter) == null) {
      access.emitterState.set(emitter, new Marked());
    }
    marked = (Marked) access.emitterState.get(emitter);
    Map<String, String> properties = reader.properties();
    Object key =
        List.of(
            source.getContainingTask().getEnvironment().getJobID(),
            client.consumerClass,
            KafkaClient.connection(properties));
    LateTopics topics = new LateProducer(access, client, properties);
    ClassLoader userCode = source.getUserCodeClassloader();
    join = () -> CopyWriter.join(key, topics, Time.SYSTEM, userCode);
    OF_SOURCE.computeIfAbsent(source, unused -> new CopyOnWriteArrayList<>()).add(this);
  }

  /** Called from the connector's record emitter, once the job has had the record. */
  public static void recordEmitted(@Nullable Object state, Object record) {
    if (state != null && ((Marked) state).by != null) {
      copy((Marked) state, record);
    }
  }

  private static void copy(Marked marked, Object record) {
    LateCopies by = marked.by;
    marked.by = null;
    if (by != null) {
      by.copy(record, marked.eventTime, marked.watermark);
    }
  }

  private void copy(Object record, long eventTime, long watermark) {
    try {
      Copy copy = Copy.of(access, record, eventTime, watermark, counts);
      if (copy != null && !lateTopics.contains(copy.topic)) {
        follow();
      }
      CopyWriter open = refused ? null : writer();
      if (copy != null && open != null) {
        open.offer(copy);
      }
    } catch (RuntimeException | LinkageError e) {
      counts.offered();
      counts.countLost(LateTopic.of(access.topic.get(record)), LateTopic.Fault.REJECTED);
    }
  }

  /** Called from the source operator, before it notes its offsets for a checkpoint. */
  public static void checkpointing(Object source) {
    for (LateCopies copies : OF_SOURCE.getOrDefault(source, List.of())) {
      copies.counts.awaitAll(LONGEST_CHECKPOINT_WAIT_MS);
    }
  }

  @Override
  public void keepCurrent(long eventTime, long watermark) {
    marked.by = this;
    marked.eventTime = eventTime;
    marked.watermark = watermark;
  }

  /** Follows the reader's topics, and tells what keeps their records from being copied. */
  public @Nullable Obstacle follow() {
    Set<String> topics = reader.topics().stream().map(LateTopic::of).collect(Collectors.toSet());
    refused = Subscription.mayRead(reader.reader, topics);
    CopyWriter open = refused || topics.isEmpty() ? null : writer();
    if (open != null) {
      topics.forEach(open::watch);
    }
    lateTopics = topics;
    return refused ? Obstacle.LATE_TOPIC_SUBSCRIBED : null;
  }

  /** Lets the writer go while nothing is to be copied. Copies under way are still waited for. */
  public synchronized void rest() {
    CopyWriter open = writer;
    if (open != null) {
      counts.awaitAll(closed ? CLOSE_WAIT_MS : LONGEST_CHECKPOINT_WAIT_MS);
      writer = null;
      open.leave();
    }
  }

  /** For any thread. */
  public synchronized void close() {
    closed = true;
    OF_SOURCE.remove(source);
    rest();
  }

  private synchronized @Nullable CopyWriter writer() {
    if (writer == null && !closed) {
      writer = join.get();
    }
    return writer;
  }

  public long kept() {
    return counts.kept();
  }

  public long lost() {
    return counts.lost();
  }

  /** What is wrong with each late topic, by name. For any thread. */
  public Map<String, String> faults() {
    Map<String, String> faults = new TreeMap<>();
    CopyWriter open = writer;
    if (open == null) {
      return faults;
    }
    Map<String, LateTopic.Fault> recent = counts.recentFaults();
    for (String topic : lateTopics) {
      LateTopic.Fault standing = open.fault(topic);
      LateTopic.Fault last = recent.get(topic);
      LateTopic.Fault fault =
          standing == null && last != null && last.isOfOneRecord() ? last : standing;
      if (fault != null && faults.size() < MOST_FAULTS_NAMED) {
        faults.put(topic, fault.label());
      }
    }
    return faults;
  }
}
