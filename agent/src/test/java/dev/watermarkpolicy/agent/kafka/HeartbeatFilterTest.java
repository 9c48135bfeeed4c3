package dev.watermarkpolicy.agent.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.watermarkpolicy.agent.ClearsSettings;
import dev.watermarkpolicy.agent.Downstream;
import dev.watermarkpolicy.agent.settings.AgentSettings;
import dev.watermarkpolicy.agent.settings.LiveSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.common.serialization.SimpleStringSchema;
import org.apache.flink.connector.kafka.source.reader.KafkaRecordEmitter;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplitState;
import org.apache.flink.streaming.api.operators.source.SourceOutputWithWatermarks;
import org.apache.flink.streaming.api.operators.source.WatermarkToDataOutput;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The connector's own emitter, as the agent has woven it. */
class HeartbeatFilterTest extends ClearsSettings {
  private final List<String> seen = new ArrayList<>();
  private final KafkaPartitionSplitState state =
      new KafkaPartitionSplitState(new KafkaPartitionSplit(new TopicPartition("orders", 0), 0));

  @ParameterizedTest
  @CsvSource({", heartbeat 1000", "'', heartbeat 1000", "777, heartbeat 777", "soon,", "1.5,"})
  void aHeartbeatOnlyMovesTheOffsetAndTheWatermark(String value, String expected) throws Exception {
    LiveSettings.set(AgentSettings.NONE.next("heartbeat-filter=true"));
    emit(Heartbeats.HEADER, value);
    assertThat(seen).isEqualTo(expected == null ? List.of() : List.of(expected));
    assertThat(state.getCurrentOffset()).isEqualTo(42);
  }

  @Test
  void otherRecordsPassAndSoDoHeartbeatsUnlessFiltered() throws Exception {
    emit(Heartbeats.HEADER, "1");
    LiveSettings.set(AgentSettings.NONE.next("heartbeat-filter=true"));
    emit("traceparent", "1");
    assertThat(seen).containsExactly("payload", "payload");
  }

  private void emit(String header, String value) throws Exception {
    RecordHeaders headers = new RecordHeaders();
    headers.add(header, value == null ? null : value.getBytes(UTF_8));
    byte[] payload = "payload".getBytes(UTF_8);
    ConsumerRecord<byte[], byte[]> record =
        new ConsumerRecord<>(
            "orders",
            0,
            41,
            1000,
            TimestampType.CREATE_TIME,
            0,
            0,
            null,
            payload,
            headers,
            Optional.empty());
    WatermarkOutput nowhere = new WatermarkToDataOutput(new Downstream<>());
    new KafkaRecordEmitter<>(KafkaRecordDeserializationSchema.valueOnly(new SimpleStringSchema()))
        .emitRecord(
            record,
            SourceOutputWithWatermarks.createWithSeparateOutputs(
                new Downstream<>(), nowhere, nowhere, (text, time) -> time, new Generator()),
            state);
  }

  private final class Generator implements WatermarkGenerator<String>, HeartbeatTarget {
    @Override
    public void onEvent(String text, long time, WatermarkOutput output) {
      seen.add(text);
    }

    @Override
    public void onPeriodicEmit(WatermarkOutput output) {}

    @Override
    public void onHeartbeat(long eventTime) {
      seen.add("heartbeat " + eventTime);
    }
  }
}
