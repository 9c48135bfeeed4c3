package dev.watermarkpolicy.agent.support;

/** The two clocks that decisions depend on. */
public interface Time {
  Time SYSTEM =
      new Time() {
        @Override
        public long epochMillis() {
          return System.currentTimeMillis();
        }

        @Override
        public long monotonicMillis() {
          return System.nanoTime() / 1_000_000;
        }
      };

  long epochMillis();

  long monotonicMillis();
}
