package dev.watermarkpolicy.controller.write;

import static dev.watermarkpolicy.controller.write.JarWrites.Result.REFUSED;
import static dev.watermarkpolicy.controller.write.JarWrites.Result.UNSETTLED;
import static dev.watermarkpolicy.controller.write.JarWrites.Result.WRITTEN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.watermarkpolicy.controller.write.JarWrites.Result;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class JarWritesTest {
  private volatile Instant now = Instant.EPOCH;
  private volatile CompletableFuture<Result> answerInShop = new CompletableFuture<>();

  @AutoClose
  private final JarWrites writes =
      new JarWrites(
          namespace -> namespace.equals("shop") ? answerInShop.join() : WRITTEN, () -> now);

  @Test
  void aWriteIsSharedWhileItRunsAndForASecondAfter() {
    JarWrites.Write first = writes.startOrShare("shop");
    now = now.plusSeconds(30);
    writes.forgetFinished(namespace -> true);
    assertThat(writes.startOrShare("shop")).isSameAs(first);

    answerInShop.complete(REFUSED);
    first.outcome().join();
    assertThat(writes.startOrShare("shop")).isSameAs(first);

    now = now.plusSeconds(2);
    assertThat(writes.startOrShare("shop")).isNotSameAs(first);
  }

  @Test
  void aNamespaceThatGetsNoAnswerHoldsUpNoOtherAndTakesNoneOfItsWait() {
    writes.startOrShare("shop");
    now = now.plusSeconds(90);

    JarWrites.Write other = writes.startOrShare("bank");

    assertThat(other.outcome().join().result()).isEqualTo(WRITTEN);
    assertThat(other.awaitedUntil()).isEqualTo(now.plusSeconds(120));
    answerInShop.complete(WRITTEN);
  }

  @Test
  void unsettledWritesInARowShareOneWaitAndAnyOtherResultEndsIt() {
    assertThat(startOfWait(10, UNSETTLED)).isEqualTo(0);
    assertThat(startOfWait(0, UNSETTLED)).isEqualTo(0);
    assertThat(startOfWait(10, REFUSED)).isEqualTo(0);
    assertThat(startOfWait(10, WRITTEN)).isEqualTo(26);
    assertThat(startOfWait(0, WRITTEN)).isEqualTo(38);
  }

  @Test
  void theWaitIsRememberedThroughAReplicaSetsLongestBackoff() {
    startOfWait(0, UNSETTLED);

    now = Instant.ofEpochSecond(1000);
    writes.forgetFinished(namespace -> false);
    assertThat(startOfWait(0, UNSETTLED)).isEqualTo(0);

    now = Instant.ofEpochSecond(3600);
    writes.forgetFinished(namespace -> false);
    assertThat(startOfWait(0, UNSETTLED)).isEqualTo(3600);
  }

  @Test
  void aWriteThatThrowsIsUnsettledAndIsTriedAgain() {
    answerInShop.completeExceptionally(new IllegalStateException("broken"));
    assertThat(writes.startOrShare("shop").outcome().join().result()).isEqualTo(UNSETTLED);

    answerInShop = CompletableFuture.completedFuture(WRITTEN);
    now = now.plusSeconds(2);

    assertThat(writes.startOrShare("shop").outcome().join().result()).isEqualTo(WRITTEN);
  }

  /** Runs a write and a pause of 2 s. Returns the second at which its pods' wait began. */
  private long startOfWait(int seconds, Result result) {
    answerInShop = new CompletableFuture<>();
    JarWrites.Write write = writes.startOrShare("shop");
    now = now.plusSeconds(seconds);
    answerInShop.complete(result);
    write.outcome().join();
    now = now.plusSeconds(2);
    return write.awaitedUntil().minusSeconds(120).getEpochSecond();
  }
}
