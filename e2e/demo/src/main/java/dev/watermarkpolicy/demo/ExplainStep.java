package dev.watermarkpolicy.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.watermarkpolicy.kit.Unchecked;
import dev.watermarkpolicy.standin.OperatorProcess;

/** The step in which {@code explain} names the cause of the stall, before anything is changed. */
final class ExplainStep {

  private ExplainStep() {}

  static void play(DemoEnvironment environment) {
    DemoOutput.step("Ask why: explain names the partition, with no agent and no policy");
    String[] arguments = {
      "explain",
      "--rest",
      environment.orders().flink().rest().uri().toString(),
      "--latency-budget",
      "10s"
    };
    DemoOutput.line("$ kubectl watermark " + String.join(" ", arguments));
    String page =
        Unchecked.get(
            () -> {
              Process explain =
                  new ProcessBuilder(OperatorProcess.command(arguments))
                      .redirectErrorStream(true)
                      .start();
              return new String(explain.getInputStream().readAllBytes(), UTF_8);
            });
    page.lines().forEach(DemoOutput::line);
    if (!page.contains("PartitionSilent") || !page.contains("orders-3 is silent")) {
      throw new IllegalStateException("explain should have named orders-3 as silent");
    }
  }
}
