package dev.watermarkpolicy.bench;

/** Ends a benchmark that has failed, which the threads of its load would otherwise keep alive. */
final class ExitOnFailure {
  private ExitOnFailure() {}

  static void onFailure() {
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, failure) -> {
          failure.printStackTrace();
          System.exit(1);
        });
  }
}
