package dev.watermarkpolicy.agent.merge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.watermarkpolicy.agent.support.Time;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IdleMarkerEncodingTest {
  private static final IdleMarker SILENT =
      IdleMarker.ofSilence(160, 200, 5000, 3000, 1_800_000_000_000L).limitedTo(-7).runningOn(3, 4);

  private record Clocks(long epochMillis, long monotonicMillis) implements Time {}

  @Test
  void aMarkerArrivesWholeAndOnTheReceiversClock() {
    long[] words = IdleMarkerEncoding.of(SILENT, new Clocks(50_000, 0));
    IdleMarker read = read(new Clocks(50_300, 9000), LongStream.of(words)).get(0);

    assertThat(read).usingRecursiveComparison().ignoringFields("asOf").isEqualTo(SILENT);
    assertThat(read.asOf).isEqualTo(9000 - 300 - 40);
  }

  @Test
  void aSenderWhoseClockIsAheadIsTrustedNoLaterThanItsWordsArrive() {
    long[] words = IdleMarkerEncoding.of(SILENT, new Clocks(80_000, 0));
    assertThat(read(new Clocks(50_000, 9000), LongStream.of(words)).get(0).asOf)
        .isEqualTo(9000 - 40);
  }

  @Test
  void anAnnouncementArrivesWholeBetweenOtherMessages() {
    Time time = new Clocks(50_000, 0);
    Announcement sent = new Announcement(1_800_000_000_000L, Long.MAX_VALUE);
    IdleMarkerReader reader = new IdleMarkerReader(time);
    List<Announcement> read =
        Stream.of(
                IdleMarkerEncoding.ofClock(time),
                IdleMarkerEncoding.of(sent),
                IdleMarkerEncoding.of(SILENT, time))
            .flatMapToLong(LongStream::of)
            .filter(word -> reader.read(word) == IdleMarkerReader.Message.ANNOUNCEMENT)
            .mapToObj(word -> reader.announcement())
            .toList();
    assertThat(read).singleElement().usingRecursiveComparison().isEqualTo(sent);
  }

  @Test
  void whatFlinkAloneForwardsOfItIsNoMarker() {
    long[] words = IdleMarkerEncoding.of(SILENT, new Clocks(50_000, 0));
    // Even if a restore from an unaligned checkpoint begins in the middle of a message.
    for (int from = 0; from < words.length; from++) {
      long[] highest = {Long.MIN_VALUE};
      LongStream rising =
          LongStream.concat(Arrays.stream(words, from, words.length), LongStream.of(words))
              .filter(word -> word > highest[0])
              .peek(word -> highest[0] = word);
      assertThat(read(new Clocks(50_000, 0), rising)).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(
      longs = {Long.MIN_VALUE, Long.MIN_VALUE + 86_400_000, -1, 0, 1L << 48, Long.MAX_VALUE})
  void aJobsOwnWatermarkIsNoPartOfAMessage(long watermark) {
    assertThat(IdleMarkerEncoding.isPartOfMessage(watermark)).isFalse();
  }

  private static List<IdleMarker> read(Time receiver, LongStream words) {
    IdleMarkerReader reader = new IdleMarkerReader(receiver);
    return words
        .filter(word -> reader.read(word) == IdleMarkerReader.Message.MARKER)
        .mapToObj(word -> reader.marker())
        .toList();
  }
}
