package dev.watermarkpolicy.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DurationsTest {
  @ParameterizedTest
  @CsvSource({
    "10s,10s",
    "10 s,10s",
    "1.5s,1500ms",
    "1m30s,90s",
    "1m 30s,90s",
    "5 min,300s",
    "PT10S,10s",
    "PT1M0.5S,60500ms",
    "P1D,86400s",
    "P1DT1H,90000s",
    "200ms,200ms",
    "2 hours,7200s",
    "0s,0s",
    "2 hrs,7200s",
    "10S,10s",
    "pt1m,60s",
    "250 millis,250ms",
    "0.25h,900s"
  })
  void readsWhatPeopleWrite(String written, String key) {
    assertThat(Durations.write(Durations.parse(written))).isEqualTo(key);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "10", "-5s", "10s foo", "", "s", "1,5s", "PT", "P1M", "PT-5S", "10s\n", "1e3s", "１０s"
      })
  void refusesTheRest(String written) {
    assertThatThrownBy(() -> Durations.parse(written)).hasMessageContaining("is not a duration");
  }

  @ParameterizedTest
  @CsvSource({"366d,365 days", "99999999999999999999999999s,365 days", "0.5ms,millisecond"})
  void refusesWhatIsOutOfRange(String written, String limit) {
    assertThatThrownBy(() -> Durations.parse(written)).hasMessageContaining(limit);
  }

  @Test
  void whatItWritesOrShowsReadsBackTheSame() {
    Random random = new Random(1);
    for (int i = 0; i < 1000; i++) {
      Duration duration =
          Duration.ofMillis(
              random.nextInt(500) * List.of(1L, 100L, 1000L, 60_000L, 3_600_000L).get(i % 5));
      assertThat(Durations.parse(Durations.write(duration))).isEqualTo(duration);
      assertThat(Durations.parse(Durations.show(duration))).isEqualTo(duration);
    }
  }

  @Test
  void aBareNumberInFlinksOwnKeyIsMilliseconds() {
    assertThat(Durations.ofFlink("200")).contains(Duration.ofMillis(200));
    assertThat(Durations.ofFlink(" 30 S ")).contains(Duration.ofSeconds(30));
    assertThat(Durations.ofFlink("soon")).isEmpty();
  }
}
