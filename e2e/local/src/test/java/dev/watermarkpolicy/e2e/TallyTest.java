package dev.watermarkpolicy.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.watermarkpolicy.harness.Tally;
import dev.watermarkpolicy.harness.Window;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Every claim of exact counts rests on this. */
class TallyTest {
  private static final List<Long> SENT = List.of(0L, 999L, 1000L, 2000L);

  @Test
  void isExactWhenEachWindowUpToTheLastMatches() {
    Tally tally = tally(new Window(1000, 2, 0), new Window(2000, 1, 0));

    assertThat(tally.exact()).isTrue();
    assertThat(tally.total()).isEqualTo(3);
  }

  @Test
  void aWindowThatNeverFiredIsLost() {
    Tally tally = tally(new Window(2000, 1, 0));

    assertThat(tally.exact()).isFalse();
    assertThat(tally.lost()).isEqualTo(2);
  }

  @Test
  void aRecordInTheWrongWindowIsNotExact() {
    assertThat(tally(new Window(1000, 1, 0), new Window(2000, 2, 0)).exact()).isFalse();
  }

  @Test
  void nothingSentProvesNothing() {
    assertThat(Tally.of(List.of(), List.of(), 2000).exact()).isFalse();
  }

  private static Tally tally(Window... windows) {
    return Tally.of(SENT, List.of(windows), 2000);
  }
}
