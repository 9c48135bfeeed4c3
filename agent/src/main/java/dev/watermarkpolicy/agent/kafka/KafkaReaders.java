package dev.watermarkpolicy.agent.kafka;

import dev.watermarkpolicy.agent.decide.Job;
import dev.watermarkpolicy.agent.support.Reflect;
import dev.watermarkpolicy.agent.support.Woven;
import java.util.Map;
import java.util.Objects;
import org.apache.flink.configuration.Configuration;

/** Recognises the connector's classes by how their names end, since a job may have shaded them. */
public final class KafkaReaders {
  public static final String EMITTER = ".connector.kafka.source.reader.KafkaRecordEmitter";
  public static final String SPLIT_READER =
      ".connector.kafka.source.reader.KafkaPartitionSplitReader";

  public static final String SOURCE = ".connector.kafka.source.KafkaSource";
  private static final String ENUMERATOR =
      ".connector.kafka.source.enumerator.KafkaSourceEnumerator";
  private static final String PLAIN = ".connector.kafka.source.reader.KafkaSourceReader";
  private static final String DYNAMIC =
      ".connector.kafka.dynamic.source.reader.DynamicKafkaSourceReader";

  private KafkaReaders() {}

  /** Whether this is the reader of a {@code KafkaSource}, which reads one cluster. */
  public static boolean isPlain(Object reader) {
    return Reflect.classEndingIn(reader, PLAIN) != null;
  }

  public static Job.Heartbeats heartbeats(Object reader) {
    boolean woven;
    if (isPlain(reader)) {
      woven = Woven.is(Reflect.get(reader, "recordEmitter").getClass());
    } else if (Reflect.classEndingIn(reader, DYNAMIC) != null) {
      woven = Woven.is(sibling(reader, DYNAMIC, EMITTER));
    } else {
      return Job.Heartbeats.NOT_KAFKA;
    }
    return woven ? Job.Heartbeats.FILTERABLE : Job.Heartbeats.HOOK_DOES_NOT_FIT;
  }

  /** The connector hands its consumer's properties to the reader as its configuration. */
  public static Map<String, String> properties(Object reader) {
    return ((Configuration) Reflect.get(reader, "config")).toMap();
  }

  static Class<?> splitReaderClass(Object reader) {
    return sibling(reader, PLAIN, SPLIT_READER);
  }

  static Class<?> enumeratorClass(Object reader) {
    return sibling(reader, PLAIN, ENUMERATOR);
  }

  private static Class<?> sibling(Object reader, String ownSuffix, String suffix) {
    Class<?> type = Objects.requireNonNull(Reflect.classEndingIn(reader, ownSuffix));
    String prefix = type.getName().substring(0, type.getName().length() - ownSuffix.length());
    try {
      return Class.forName(prefix + suffix, false, type.getClassLoader());
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException(e);
    }
  }
}
