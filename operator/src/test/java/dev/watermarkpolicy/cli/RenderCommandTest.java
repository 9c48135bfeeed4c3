package dev.watermarkpolicy.cli;

import static dev.watermarkpolicy.cli.ManifestTexts.JOB;
import static dev.watermarkpolicy.cli.ManifestTexts.KEYS;
import static dev.watermarkpolicy.cli.ManifestTexts.POLICY;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class RenderCommandTest {
  private static final String NOTE = ManifestCheck.SKIPS_TRIAL + "\n";

  @Test
  void addsOurKeysAndNothingElse() {
    assertThat(render(POLICY + JOB + "---\nkind: Service\n"))
        .isEqualTo(new Invocation(0, JOB + KEYS, NOTE));
  }

  @Test
  void onlyABoundThatWouldBeTriedIsSaidToSkipItsTrial() {
    assertThat(Invocation.of(POLICY, "check", "-").err()).contains("skips that trial");
    assertThat(render(POLICY + "  trial: 0s\n" + JOB)).isEqualTo(new Invocation(0, JOB + KEYS, ""));
  }

  @Test
  void renderingItsOwnOutputChangesNothing() {
    assertThat(render(POLICY + JOB + KEYS)).isEqualTo(new Invocation(0, JOB + KEYS, NOTE));
  }

  @Test
  void aJobThatNoPolicyEnforcesComesThroughAsItIs() {
    assertThat(render(JOB)).isEqualTo(new Invocation(0, JOB, ""));
    assertThat(render(POLICY + "  mode: Audit\n" + JOB).out()).isEqualTo(JOB);
  }

  @Test
  void aRefusedPolicyAddsNothingAndFailsTheRun() {
    Invocation run = render(POLICY.replace("10 s", "30s") + JOB);

    assertThat(run.exitCode()).isEqualTo(1);
    assertThat(run.out()).isEqualTo(JOB);
    assertThat(run.err()).contains("[BudgetExceeded]");
  }

  @Test
  void aMalformedResourceStopsNoOther() {
    String malformed =
        JOB.replace("name: orders", "name: bad").replace("    taskmanager:", "    - taskmanager:");

    Invocation run = render(POLICY + malformed + "---\nkind: [\n" + JOB);

    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.out()).isEqualTo(malformed + JOB + KEYS);
    assertThat(run.err())
        .contains("<stdin>:20: error: FlinkDeployment default/bad: spec.flinkConfiguration: ")
        .contains("not valid YAML")
        .hasLineCount(3);
  }

  @Test
  void anItemOfAJsonListBecomesYaml() {
    String list =
        """
        ---
        {"kind": "List", "items": [{"apiVersion": "flink.apache.org/v1beta1",
          "kind": "FlinkDeployment", "metadata": {"name": "orders"}, "spec": {"image": "1.10"}}]}
        """;

    assertThat(render(POLICY + list).out())
        .isEqualTo(
            """
            ---
            apiVersion: flink.apache.org/v1beta1
            kind: FlinkDeployment
            metadata:
              name: orders
            spec:
              image: "1.10"
              flinkConfiguration:
            """
                + KEYS);
  }

  private static Invocation render(String input) {
    return Invocation.of(input, "render", "-");
  }
}
