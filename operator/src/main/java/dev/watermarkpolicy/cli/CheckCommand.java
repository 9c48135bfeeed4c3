package dev.watermarkpolicy.cli;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.watermarkpolicy.cli.Remark.Level;
import dev.watermarkpolicy.input.Input;
import java.io.PrintWriter;
import java.util.List;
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
  @Mixin private Output output = new Output();

  /** The form for {@code -o json}. */
  record Result(
      long passed, int policies, int deployments, @JsonInclude List<Remark.Entry> findings) {}

  @Override
  public Integer call() {
    Input input = options.read();
    var inspection = new Inspection(input);
    PrintWriter out = spec.commandLine().getOut();
    if (output.isJson()) {
      Output.print(
          new Result(
              count(inspection, Level.OK),
              input.policies().size(),
              input.deployments().size(),
              inspection.remarks().stream().map(Remark::entry).toList()),
          out);
      return inspection.exitCode();
    }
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
