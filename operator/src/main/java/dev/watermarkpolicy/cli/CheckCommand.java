package dev.watermarkpolicy.cli;

import dev.watermarkpolicy.cli.Remark.Level;
import dev.watermarkpolicy.input.Input;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code check}: what the API server and the operator would say, before anything is applied. */
@Command(
    name = "check",
    description = "Validate policies, with any FlinkDeployments beside them, offline.",
    exitCodeListHeading = "Exit codes:%n",
    exitCodeList = {
      "0:Every policy passes, with or without warnings.",
      "1:A policy is refused.",
      "2:Input can't be read, or the schema would reject it."
    })
final class CheckCommand implements Callable<Integer> {
  @Spec private CommandSpec spec = CommandSpec.create();
  @Mixin private InputOptions options = new InputOptions();

  @Override
  public Integer call() {
    Input input = options.read();
    var inspection = new Inspection(input);
    PrintWriter out = spec.commandLine().getOut();
    inspection.remarks().forEach(remark -> out.println(remark.line()));
    out.printf(
        "Policies passed: %d of %d. FlinkDeployments: %d. Errors: %d. Warnings: %d.%n",
        count(inspection, Level.OK),
        input.policies().size(),
        input.deployments().size(),
        count(inspection, Level.ERROR),
        count(inspection, Level.WARNING));
    return inspection.exitCode();
  }

  private static long count(Inspection inspection, Level level) {
    return inspection.remarks().stream().filter(remark -> remark.level() == level).count();
  }
}
