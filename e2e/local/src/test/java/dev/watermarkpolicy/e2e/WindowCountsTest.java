package dev.watermarkpolicy.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.watermarkpolicy.harness.Window;
import dev.watermarkpolicy.harness.WindowCounts;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Every claim of exact counts rests on this. */
class WindowCountsTest {
  private static final List<Long> SENT = List.of(0L, 999L, 1000L, 2000L);

  @Test
  void isExactWhenEachWindowUpToTheLastMatches() {
    WindowCounts counts = counts(new Window(1000, 2, 0), new Window(2000, 1, 0));

    assertThat(counts.exact()).isTrue();
    assertThat(counts.total()).isEqualTo(3);
  }

  @Test
  void aWindowThatNeverFiredIsLost() {
    WindowCounts counts = counts(new Window(2000, 1, 0));

    assertThat(counts.exact()).isFalse();
    assertThat(counts.lost()).isEqualTo(2);
  }

  @Test
  void aRecordInTheWrongWindowIsNotExact() {
    assertThat(counts(new Window(1000, 1, 0), new Window(2000, 2, 0)).exact()).isFalse();
  }

  @Test
  void nothingSentProvesNothing() {
    assertThat(WindowCounts.of(List.of(), List.of(), 2000).exact()).isFalse();
  }

  private static WindowCounts counts(Window... windows) {
    return WindowCounts.of(SENT, List.of(windows), 2000);
  }
}
