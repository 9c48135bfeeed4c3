package dev.watermarkpolicy.agent.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
  @Test
  void aKeyThatTheOperatorHidesFromEarlierAgentsCounts() {
    Settings hidden =
        Settings.parse("idle-timeout=9s\n#since-2 max-producer-lag=5s\n# never-wait=true");
    assertThat(hidden.forSource("orders").millis(Key.MAX_PRODUCER_LAG, 0)).isEqualTo(5000);
    assertThat(hidden.digest())
        .isEqualTo(Settings.parse("idle-timeout=9s\nmax-producer-lag=5s").digest());
  }

  @ParameterizedTest
  @CsvSource({
    "10s, 10000",
    "10 s, 10000",
    "1.5s, 1500",
    "1m30s, 90000",
    "5 min, 300000",
    "PT10S, 10000",
    "1500ms, 1500",
    "1h 5m, 3900000",
    "2 days, 172800000",
    "'3s  ', 3000",
    "PT0.25S, 250"
  })
  void durationsAreTakenAsPeopleWriteThem(String text, long millis) {
    SourceSettings source = Settings.parse("idle-timeout=" + text).forSource("any");
    assertThat(source.millis(Key.IDLE_TIMEOUT, -1)).isEqualTo(millis);
  }

  @ParameterizedTest
  @CsvSource({
    "idle-timeout=10, idle-timeout: \"10\" is not a duration",
    "idle-timeout=-5s, idle-timeout: \"-5s\" is not a duration",
    "idle-timeout=-PT5S, idle-timeout: \"-PT5S\" is not a duration",
    "idle-timeout=10s foo, idle-timeout: \"10s foo\" is not a duration",
    "idle-timeout=, idle-timeout: \"\" is not a duration",
    "idle-timeout=0s, idle-timeout: must be more than zero",
    "out-of-orderness=0.5ms, finer than a millisecond",
    "out-of-orderness=999999999999999999d, is over 36500 days",
    "idle-timout=5s, idle-timout: no such setting",
    "emit=perEvent, emit: \"perEvent\" is neither Periodic nor PerEvent",
    "heartbeat-filter=yes, heartbeat-filter:",
    "sources.0.heartbeat-filter=true, sources.0.heartbeat-filter: no such setting",
    "sources.3.idle-timeout=1s, sources.3.name: missing",
    "declared-out-of-orderness=1s, belongs under sources.N",
    "advance-when-quiet.after=1s, advance-when-quiet.hold-back: needed"
  })
  void aBadLineIsRefusedByName(String line, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Settings.parse(line))
        .withMessageContaining(message);
  }

  @Test
  void theFirstMatchByNumberWinsAndFallsBackToTheTopLevel() {
    Settings settings =
        Settings.parse(
            """
            idle-timeout=10s
            out-of-orderness=1s
            sources.10.name=*
            sources.10.idle-timeout=1s
            sources.2.name=pay?ents*
            sources.2.out-of-orderness=5s
            """);
    SourceSettings payments = settings.forSource("payments.eu");
    assertThat(payments.millis(Key.OUT_OF_ORDERNESS, -1)).isEqualTo(5000);
    assertThat(payments.millis(Key.IDLE_TIMEOUT, -1)).isEqualTo(10_000);
    assertThat(settings.forSource("Payments").millis(Key.IDLE_TIMEOUT, -1)).isEqualTo(1000);
  }

  @ParameterizedTest
  @CsvSource({
    "orders, orders, true",
    "order, orders, false",
    "*ers, orders, true",
    "o*d*s, orders, true",
    "a.b, axb, false",
    "[ab], a, false",
    "[ab], [ab], true",
    "?, 😀, true",
    "*, '', true",
    "*a*a*a*a*a*a*a*a*a*a*a*a*a*b, aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa, false"
  })
  void onlyStarAndQuestionMarkAreSpecial(String glob, String name, boolean matches) {
    assertThat(new Glob(glob).matches(name)).isEqualTo(matches);
  }

  @Test
  void theDigestIsOfTheSortedPropertiesHoweverTheyAreSaved() {
    // printf 'idle-timeout=10s\nout-of-orderness=3s\n' | sha256sum
    assertThat(
            Settings.parse("\uFEFF# tuned\r\nout-of-orderness = 3s\r\n\r\nidle-timeout: 10s")
                .digest())
        .isEqualTo("cae75b7b87738bfe");
  }
}
