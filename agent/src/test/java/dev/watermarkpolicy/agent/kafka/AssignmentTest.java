package dev.watermarkpolicy.agent.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.watermarkpolicy.agent.access.KafkaReaderAccess;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.apache.flink.api.common.serialization.SimpleStringSchema;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.KafkaSourceBuilder;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.apache.flink.runtime.metrics.groups.InternalSourceReaderMetricGroup;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

/** The connector's own source, as the agent has woven it. Nothing connects to the broker. */
class AssignmentTest {
  private static final int SUBTASKS = 6;
  private static final List<Object> ON_THE_BROKER =
      List.of(
          new TopicPartition("orders", 0),
          new TopicPartition("orders", 1),
          new TopicPartition("orders-eu", 0),
          new TopicPartition("rates", 0));

  @Test
  void eachSubscribedPartitionIsWaitedForByOneSubtask() throws Exception {
    assertThat(due(source -> source.setTopics("orders", "rates")))
        .containsExactlyInAnyOrder("orders-0", "orders-1", "rates-0");
    assertThat(due(source -> source.setTopicPattern(Pattern.compile("orders.+"))))
        .containsExactly("orders-eu-0");
    assertThat(due(source -> source.setPartitions(Set.of(new TopicPartition("orders", 1)))))
        .containsExactly("orders-1");
  }

  @Test
  void theOthersAreSpareAtOnceEvenAfterARestore() throws Exception {
    for (boolean restored : List.of(false, true)) {
      assertThat(assignments(source -> source.setTopics("orders"), restored))
          .filteredOn(Assignment::isSpare)
          .hasSize(SUBTASKS - 2);
    }
  }

  @Test
  void withASubscriberOfTheJobsOwnNoneIsSpareAtOnce() throws Exception {
    assertThat(assignments(source -> source.setKafkaSubscriber(admin -> Set.of()), false))
        .hasSize(SUBTASKS)
        .noneMatch(Assignment::isSpare);
  }

  @Test
  void aSubtaskThatHasReadItsPartitionsToTheirEndWaitsForNoMore() throws Exception {
    List<Assignment> all = assignments(source -> source.setTopics("orders"), false);
    all.forEach(Assignment::arrived);
    assertThat(all).allMatch(Assignment::isSpare);
  }

  private static List<String> due(UnaryOperator<KafkaSourceBuilder<String>> subscribe)
      throws Exception {
    return assignments(subscribe, false).stream().flatMap(it -> it.due().stream()).toList();
  }

  private static List<Assignment> assignments(
      UnaryOperator<KafkaSourceBuilder<String>> subscribe, boolean restored) throws Exception {
    KafkaSource<String> source =
        subscribe
            .apply(KafkaSource.builder())
            .setBootstrapServers("127.0.0.1:1")
            .setValueOnlyDeserializer(new SimpleStringSchema())
            .build();
    List<Assignment> all = new ArrayList<>();
    for (int subtask = 0; subtask < SUBTASKS; subtask++) {
      try (var reader = source.createReader(context(subtask))) {
        Assignment assignment =
            new Assignment(reader, new KafkaReaderAccess(reader.getClass()), restored);
        assertThat(assignment.isSpare()).as("before the broker has answered").isFalse();
        assignment.learn(ON_THE_BROKER);
        all.add(assignment);
      }
    }
    return all;
  }

  private static SourceReaderContext context(int subtask) {
    Map<String, Object> answers =
        Map.of(
            "getIndexOfSubtask",
            subtask,
            "currentParallelism",
            SUBTASKS,
            "getConfiguration",
            new Configuration(),
            "metricGroup",
            InternalSourceReaderMetricGroup.mock(new UnregisteredMetricsGroup()));
    return (SourceReaderContext)
        Proxy.newProxyInstance(
            SourceReaderContext.class.getClassLoader(),
            new Class<?>[] {SourceReaderContext.class},
            (proxy, method, arguments) -> answers.get(method.getName()));
  }
}
