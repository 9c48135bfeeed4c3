package dev.watermarkpolicy.heartbeat;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EventTimeTest {
  private static final long NEW_YEAR = 1_767_225_600_000L;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1767225600000",
        "1767225600",
        "1767225600.0",
        "1.7672256e12",
        "\"1767225600000\"",
        "\"2026-01-01T00:00:00Z\"",
        "\"2026-01-01T00:00:00.000000Z\"",
        "\"2026-01-01T08:00:00+08:00\"",
        "\"2025-12-31T19:00:00.000-0500\"",
        "\"2026-01-01T01:00+01:00[Europe/Zurich]\"",
        "\"2026-01-01T00:00:00\"",
        "\"2026-01-01 00:00:00.000\""
      })
  void readsMillisecondsSecondsAndIso(String time) {
    assertThat(read("{\"a\": {\"ts\": " + time + "}}"))
        .isEqualTo(new RecordReading.Event(NEW_YEAR));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          secret text                     | it is not JSON
          {"ts": 1767225600000}           | it has nothing at /a/ts
          {"a": {"ts": 60000}}            | /a/ts is neither seconds
          {"a": {"ts": 1767225600000000}} | /a/ts is neither seconds
          {"a": {"ts": "secret"}}         | /a/ts is neither a number nor an ISO 8601 time
          {"a": {"ts": {}}}               | /a/ts is neither a number nor an ISO 8601 time
          """)
  void saysWhyARecordCannotBeReadWithoutQuotingIt(String value, String cause) {
    assertThat(((RecordReading.Unreadable) read(value)).cause())
        .startsWith(cause)
        .doesNotContain("secret");
  }

  @Test
  void withNoPointerTheRecordsTimestampCounts() {
    assertThat(new EventTime(null).read(new byte[] {0}, 7)).isEqualTo(new RecordReading.Event(7));
  }

  @Test
  void aPayloadTakesTheTimeInEachFormAndKeepsAllElse() {
    var payload =
        new Payload("${timestampMillis} ${timestampSeconds} ${timestampIso} $1 \\ é", null);

    assertThat(new String(payload.at(NEW_YEAR), UTF_8))
        .isEqualTo("1767225600000 1767225600 2026-01-01T00:00:00.000Z $1 \\ é");
    assertThat(new Payload(null, "AP8=\n").at(NEW_YEAR)).containsExactly(0, -1);
  }

  private static RecordReading read(String value) {
    return new EventTime("/a/ts").read(value.getBytes(UTF_8), 5);
  }
}
