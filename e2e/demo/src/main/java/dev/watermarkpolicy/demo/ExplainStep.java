package dev.watermarkpolicy.demo;

import dev.watermarkpolicy.kit.Child;
import dev.watermarkpolicy.standin.OperatorProcess;
import java.util.Map;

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
    Child explain = Child.start("explain", OperatorProcess.command(arguments), Map.of());
    explain.exitCode();
    String page = explain.output();
    page.lines().forEach(DemoOutput::line);
    if (!page.contains("PartitionSilent") || !page.contains("orders-3 is silent")) {
      throw new IllegalStateException("explain should have named orders-3 as silent");
    }
  }
}
