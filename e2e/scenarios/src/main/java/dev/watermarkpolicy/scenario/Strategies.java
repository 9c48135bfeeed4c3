package dev.watermarkpolicy.scenario;

import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.time.Duration;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;

/** The watermark strategy that the job is written with. */
final class Strategies {
  private Strategies() {}

  interface TimeOf<T> extends Serializable {
    Long apply(T record) throws IOException;
  }

  static <T> WatermarkStrategy<T> of(Arguments arguments, TimeOf<T> timeOf) {
    WatermarkStrategy<T> generator = generator(arguments);
    if (arguments.has("idleness-until-failover")) {
      generator = idleInFirstAttempt(generator, arguments.duration("idleness-until-failover"));
    }
    WatermarkStrategy<T> strategy =
        generator.withTimestampAssigner(
            (record, kafkaTimestamp) -> {
              try {
                return timeOf.apply(record);
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            });
    return withIdlenessAndAlignment(strategy, arguments);
  }

  static <T> WatermarkStrategy<T> withIdlenessAndAlignment(
      WatermarkStrategy<T> strategy, Arguments arguments) {
    WatermarkStrategy<T> idling =
        arguments.has("idleness")
            ? strategy.withIdleness(arguments.duration("idleness"))
            : strategy;
    return arguments.has("max-drift")
        ? idling.withWatermarkAlignment(
            "all", arguments.duration("max-drift"), Duration.ofMillis(200))
        : idling;
  }

  private static <T> WatermarkStrategy<T> idleInFirstAttempt(
      WatermarkStrategy<T> strategy, Duration timeout) {
    return context -> {
      String attempt = context.getMetricGroup().getAllVariables().get("<task_attempt_num>");
      return strategy
          .withIdleness("0".equals(attempt) ? timeout : Duration.ofDays(1))
          .createWatermarkGenerator(context);
    };
  }

  private static <T> WatermarkStrategy<T> generator(Arguments arguments) {
    Duration bound = arguments.duration("bound");
    long millis = bound.toMillis();
    switch (arguments.text("generator")) {
      case "BOUNDED":
        return WatermarkStrategy.forBoundedOutOfOrderness(bound);
      case "NONE":
        return WatermarkStrategy.noWatermarks();
      case "CUSTOM":
        return context -> new HandWritten.Periodic<>(millis);
      case "PUNCTUATED":
        return context -> new HandWritten.Punctuated<>(millis);
      case "CLOCK_WHEN_QUIET":
        long after = arguments.duration("quiet-after").toMillis();
        long holdBack = arguments.duration("quiet-hold-back").toMillis();
        return context -> new HandWritten.ClockWhenQuiet<>(millis, after, holdBack);
      default:
        throw new IllegalArgumentException("generator: " + arguments.text("generator"));
    }
  }
}
