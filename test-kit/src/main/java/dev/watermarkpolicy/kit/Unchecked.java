package dev.watermarkpolicy.kit;

import java.util.concurrent.Callable;

/** In a test or the demo every failure ends the run, so nothing declares checked exceptions. */
public final class Unchecked {
  private Unchecked() {}

  public interface Action {
    void run() throws Exception;
  }

  public static <T> T get(Callable<T> call) {
    try {
      return call.call();
    } catch (RuntimeException e) {
      throw e;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("Interrupted", e);
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  public static void run(Action action) {
    get(
        () -> {
          action.run();
          return true;
        });
  }
}
