package dev.watermarkpolicy.demo;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.watermarkpolicy.kit.Unchecked;
import dev.watermarkpolicy.standin.Manifests;
import dev.watermarkpolicy.standin.OperatorProcess;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The policy in the user's file, checked and pointed at the demo's job. */
final class OwnPolicy {
  private OwnPolicy() {}

  static final class Unusable extends RuntimeException {
    private static final long serialVersionUID = 1;

    final int exitCode;

    Unusable(String message, int exitCode) {
      super(message);
      this.exitCode = exitCode;
    }
  }

  static ObjectNode read(Path file) {
    if (!Files.isRegularFile(file)) {
      throw new Unusable("--policy: " + file + " is not a file", 2);
    }
    // The embedded API server has no schema, so this is what catches a misspelt field.
    ProcessBuilder check =
        new ProcessBuilder(OperatorProcess.command("check", "--", file.toString()));
    int verdict = Unchecked.get(() -> check.inheritIO().start().waitFor());
    if (verdict != 0) {
      throw new Unusable("The demo runs only a policy that passes the check above.", verdict);
    }
    List<ObjectNode> policies = Manifests.read(file, "WatermarkPolicy");
    if (policies.size() != 1) {
      throw new Unusable(
          "--policy: " + file + " holds " + policies.size() + " policies; the demo takes one", 2);
    }
    ObjectNode policy = Demo.EXAMPLE.policy();
    ObjectNode spec = policies.get(0).withObject("/spec");
    spec.remove("selector");
    spec.set("targetRefs", policy.at("/spec/targetRefs"));
    policy.set("spec", spec);
    System.out.println("Your policy will target the demo's job, whose source is named orders.");
    return policy;
  }
}
