package dev.watermarkpolicy.agent.merge;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class HistoryTest {
  @Test
  void anAnswerIsNeverFromLaterAndAtMostAHundredthOfItsAgeTooOld() {
    History history = new History();
    long end = Duration.ofHours(12).toMillis();
    for (long now = 0; now <= end; now += 50) {
      history.add(now, now);
    }
    for (long age = 1; age < end; age += 1 + age / 7) {
      assertThat(history.at(end - age)).isBetween(end - age - 50 - age / 100, end - age);
    }
    assertThat(history.at(-1)).isEqualTo(Long.MIN_VALUE);
  }
}
