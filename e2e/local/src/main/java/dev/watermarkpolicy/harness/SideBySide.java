package dev.watermarkpolicy.harness;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;

/** Work that mostly waits for time to pass, and so gets a thread for each part. */
public final class SideBySide {
  private static final Executor OWN_THREAD = task -> new Thread(task).start();

  private SideBySide() {}

  public static <T, R> List<R> map(List<T> parts, Function<T, R> work) {
    List<CompletableFuture<R>> started =
        parts.stream()
            .map(part -> CompletableFuture.supplyAsync(() -> work.apply(part), OWN_THREAD))
            .toList();
    return started.stream().map(CompletableFuture::join).toList();
  }
}
