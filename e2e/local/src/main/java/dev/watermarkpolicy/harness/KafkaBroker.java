package dev.watermarkpolicy.harness;

import dev.watermarkpolicy.kit.Child;
import dev.watermarkpolicy.kit.Loopback;
import dev.watermarkpolicy.kit.Project;
import dev.watermarkpolicy.kit.Unchecked;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** One Kafka broker in its own JVM. It keeps its address and its data across a restart. */
public final class KafkaBroker implements AutoCloseable {
  public static final String VERSION = "4.2.0";

  private static final AtomicInteger TOPICS = new AtomicInteger();

  private final Path directory = Project.newDirectory("kafka");
  private final Path config = directory.resolve("server.properties");
  private final int port = Loopback.freePort();
  private final Admin admin;
  private final KafkaProducer<String, String> producer;
  private final String requestLogLevel;
  private Child process;

  private KafkaBroker(List<String> listeners, String extraConfig, String requestLogLevel) {
    this.requestLogLevel = requestLogLevel;
    Project.write(config, config(listeners) + extraConfig);
    String id = Uuid.randomUuid().toString();
    java("kafka.tools.StorageTool", "format", "-t", id, "-c", config.toString()).succeeds();
    process = launch();
    admin =
        Admin.create(
            Map.of("bootstrap.servers", bootstrapServers(), "default.api.timeout.ms", 180_000));
    producer = newProducer(Map.of("delivery.timeout.ms", 300_000));
  }

  public static KafkaBroker start() {
    return start("");
  }

  /** With more lines for {@code server.properties}; a later line wins. */
  public static KafkaBroker start(String extraConfig) {
    return start(List.of(), extraConfig);
  }

  /** With more listeners, such as {@code SSL://127.0.0.1:9093}, beside the plain one. */
  public static KafkaBroker start(List<String> listeners, String extraConfig) {
    return new KafkaBroker(listeners, extraConfig, "warn");
  }

  /** Its {@link #log} has a line for each request. */
  public static KafkaBroker loggingRequests() {
    return new KafkaBroker(List.of(), "", "debug");
  }

  public Path log() {
    return directory.resolve("kafka.log");
  }

  public String bootstrapServers() {
    return Loopback.HOST + ":" + port;
  }

  public Admin admin() {
    return admin;
  }

  public KafkaProducer<String, String> newProducer(Map<String, Object> config) {
    return new KafkaProducer<>(addressed(config), new StringSerializer(), new StringSerializer());
  }

  public KafkaConsumer<String, String> newConsumer(Map<String, Object> config) {
    return new KafkaConsumer<>(
        addressed(config), new StringDeserializer(), new StringDeserializer());
  }

  private Map<String, Object> addressed(Map<String, Object> config) {
    Map<String, Object> all = new HashMap<>(config);
    all.put("bootstrap.servers", bootstrapServers());
    return all;
  }

  /** A new topic, named by the prefix and a number. */
  public Topic topic(String prefix, int partitions) {
    return topicNamed(prefix + "_" + TOPICS.incrementAndGet(), partitions, Map.of());
  }

  public Topic topicNamed(String name, int partitions, Map<String, String> topicConfig) {
    NewTopic request = new NewTopic(name, partitions, (short) 1).configs(topicConfig);
    Unchecked.run(() -> admin.createTopics(List.of(request)).all().get());
    return new Topic(this, producer, name, partitions);
  }

  /** Kills the broker. Records sent meanwhile wait in the producer. */
  public void stop() {
    process.close();
  }

  public void restart() {
    stop();
    process = launch();
  }

  @Override
  public void close() {
    producer.close(Duration.ZERO);
    admin.close(Duration.ZERO);
    stop();
    Project.delete(directory.resolve("data"));
  }

  private Child launch() {
    Child broker = java("kafka.Kafka", config.toString());
    broker.await("Kafka to listen", () -> Loopback.accepts(port));
    return broker;
  }

  private Child java(String mainClass, String... arguments) {
    List<String> options = new ArrayList<>(Child.FRUGAL);
    options.addAll(List.of("-Xmx768m", "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn"));
    options.add("-Dorg.slf4j.simpleLogger.log.kafka.request.logger=" + requestLogLevel);
    List<String> command = Child.java(options, Runtimes.jars("kafka", VERSION), mainClass);
    command.addAll(List.of(arguments));
    return Child.start(command, Map.of(), log());
  }

  private String config(List<String> listeners) {
    String more = listeners.stream().map(listener -> "," + listener).collect(Collectors.joining());
    return """
        process.roles=broker,controller
        node.id=1
        listeners=PLAINTEXT://%1$s:%2$d,CONTROLLER://%1$s:%3$d%5$s
        controller.listener.names=CONTROLLER
        controller.quorum.voters=1@%1$s:%3$d
        log.dirs=%4$s
        auto.create.topics.enable=false
        group.initial.rebalance.delay.ms=0
        log.cleaner.backoff.ms=1000
        log.cleaner.dedupe.buffer.size=8388608
        log.index.size.max.bytes=1048576
        offsets.topic.num.partitions=1
        offsets.topic.replication.factor=1
        transaction.state.log.min.isr=1
        transaction.state.log.num.partitions=1
        transaction.state.log.replication.factor=1
        """
        .formatted(Loopback.HOST, port, Loopback.freePort(), directory.resolve("data"), more);
  }
}
