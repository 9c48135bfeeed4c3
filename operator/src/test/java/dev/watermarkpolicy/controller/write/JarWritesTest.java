package dev.watermarkpolicy.controller.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class JarWritesTest {
  private volatile Instant now = Instant.EPOCH;
  private volatile CompletableFuture<Boolean> answerInShop = new CompletableFuture<>();

  @AutoClose
  private final JarWrites writes =
      new JarWrites(namespace -> !namespace.equals("shop") || answerInShop.join(), () -> now);

  @Test
  void aWriteIsSharedWhileItRunsAndForASecondAfter() {
    JarWrites.Write first = writes.startOrShare("shop");
    now = now.plusSeconds(30);
    writes.forgetIn(namespace -> true);
    assertThat(writes.startOrShare("shop")).isSameAs(first);

    answerInShop.complete(false);
    first.outcome().join();
    assertThat(writes.startOrShare("shop")).isSameAs(first);

    now = now.plusSeconds(2);
    assertThat(writes.startOrShare("shop")).isNotSameAs(first);
  }

  @Test
  void aNamespaceThatGetsNoAnswerHoldsUpNoOtherAndTakesNoneOfItsMinute() {
    writes.startOrShare("shop");
    now = now.plusSeconds(90);

    JarWrites.Write other = writes.startOrShare("bank");

    assertThat(other.outcome().join().written()).isTrue();
    assertThat(other.awaitedUntil()).isEqualTo(now.plusSeconds(60));
    answerInShop.complete(true);
  }

  @Test
  void slowFailuresInARowShareOneMinuteAndAnyOtherOutcomeEndsIt() {
    assertThat(minuteOfWrite(10, false)).isEqualTo(0);
    assertThat(minuteOfWrite(10, false)).isEqualTo(0);
    assertThat(minuteOfWrite(0, false)).isEqualTo(0);
    assertThat(minuteOfWrite(10, true)).isEqualTo(26);
    assertThat(minuteOfWrite(0, true)).isEqualTo(38);
  }

  @Test
  void aWriteThatThrowsIsTriedAgain() {
    answerInShop.completeExceptionally(new IllegalStateException("broken"));
    assertThatThrownBy(writes.startOrShare("shop").outcome()::join).hasRootCauseMessage("broken");

    answerInShop = CompletableFuture.completedFuture(true);

    assertThat(writes.startOrShare("shop").outcome().join().written()).isTrue();
  }

  /** Runs a write and a pause of 2 s. Returns the second at which its pods' minute began. */
  private long minuteOfWrite(int seconds, boolean written) {
    answerInShop = new CompletableFuture<>();
    JarWrites.Write write = writes.startOrShare("shop");
    now = now.plusSeconds(seconds);
    answerInShop.complete(written);
    write.outcome().join();
    now = now.plusSeconds(2);
    return write.awaitedUntil().minusSeconds(60).getEpochSecond();
  }
}
