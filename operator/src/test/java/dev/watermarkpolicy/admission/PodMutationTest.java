package dev.watermarkpolicy.admission;

import static dev.watermarkpolicy.admission.Pods.mainContainer;
import static dev.watermarkpolicy.admission.Pods.taskManager;
import static dev.watermarkpolicy.admission.Pods.yaml;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.zjsonpatch.JsonPatch;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PodMutationTest {
  private static final String FLAG =
      "-javaagent:/opt/watermark-agent/watermark-agent.jar=/etc/watermark-policy/agent.properties";
  private static final AgentImage IMAGE =
      new AgentImage("operator:1", AgentImage.PullPolicy.IfNotPresent, List.of());
  private static final Need WANTED = new Need("orders-watermark-policy", false);
  private static final Need REQUIRED = new Need("orders-watermark-policy", true);

  @Test
  void addsTheAgentAndChangesNothingElse() {
    ObjectNode pod = taskManager("env: [{name: JVM_ARGS, value: -Dzone=$(ZONE)}]");

    ObjectNode expected = pod.deepCopy();
    expected.withObject("/metadata/annotations").put("watermarkpolicy.dev/agent", "injected");
    expected.withObject("/spec/containers/1/env/0").put("value", "-Dzone=$(ZONE) " + FLAG);
    expected
        .withArray("/spec/containers/1/volumeMounts")
        .add(yaml("{name: watermark-agent, mountPath: /opt/watermark-agent, readOnly: true}"))
        .add(yaml("{name: watermark-policy, mountPath: /etc/watermark-policy, readOnly: true}"));
    expected
        .withArray("/spec/volumes")
        .add(yaml("{name: watermark-agent, emptyDir: {}}"))
        .add(
            yaml(
                "{name: watermark-policy, configMap: {name: orders-watermark-policy, optional: true}}"));
    expected
        .withArray("/spec/initContainers")
        .add(
            yaml(
                """
                name: watermark-agent
                image: operator:1
                imagePullPolicy: IfNotPresent
                command: [java, -Xmx16m, -XX:+UseSerialGC, -XX:-UsePerfData, -cp,
                  /app/watermark-operator.jar, dev.watermarkpolicy.admission.CopyAgent,
                  /app/watermark-agent.jar, /opt/watermark-agent/watermark-agent.jar]
                volumeMounts: [{name: watermark-agent, mountPath: /opt/watermark-agent}]
                securityContext:
                  allowPrivilegeEscalation: false
                  readOnlyRootFilesystem: true
                  capabilities: {drop: [ALL]}
                resources:
                  requests: {cpu: "1", memory: 2Gi}
                  limits: {cpu: "1", memory: 2Gi}
                """));
    assertThat(inject(pod, WANTED, IMAGE)).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{}",
        "{env: null, volumeMounts: null, resources: null, command: null}",
        "env: [{name: JVM_ARGS}]",
        "env: [{name: JVM_ARGS, value: -Da=b}]",
        "envFrom: [{secretRef: {name: s}}]"
      })
  void aSecondPassChangesNothing(String container) {
    AgentImage image = new AgentImage("operator:1", IMAGE.pullPolicy(), List.of("a", "b", "a"));
    JsonNode once = inject(taskManager(container), WANTED, image);

    assertThat(once.at("/spec/imagePullSecrets")).isEqualTo(yaml("[{name: a}, {name: b}]"));
    assertThat(once.toString()).containsOnlyOnce("-javaagent:");
    assertThat(((PodMutation.Inject) PodMutation.of(once, WANTED, image)).patch()).isEmpty();
  }

  @Test
  void putsTheFlagBackAfterAnotherWebhookReplacedIt() {
    JsonNode pod = inject(taskManager("env: [{name: JVM_ARGS, value: -Da}]"), WANTED, IMAGE);
    mainContainer(pod).withArray("env").add(yaml("{name: JVM_ARGS, value: -Dtheirs}"));

    JsonNode again = inject(pod, WANTED, IMAGE);

    assertThat(mainContainer(again).at("/env/1/value").asText()).isEqualTo("-Dtheirs " + FLAG);
    assertThat(again.at("/spec/initContainers")).hasSize(1);
  }

  /** Runs the patched command, with JVM_ARGS as the kubelet or the image would have set it. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          envFrom: [{configMapRef: {name: c}}]                                    | -Dfrom=map -Xss1m
          envFrom: [{secretRef: {name: s}}]                                       |
          env: [{name: JVM_ARGS, valueFrom: {secretKeyRef: {name: s, key: k}}}]   | -Dp=$(exit) "a;b" *
          env: [{name: JAVA_TOOL_OPTIONS, value: -Dother}]                        | -Dfrom=image
          """)
  void keepsOptionsThatOnlyTheContainerCanSee(String container, String own) throws Exception {
    ObjectNode pod = taskManager(container);
    mainContainer(pod)
        .set("command", yaml("[sh, -c, 'printf \"%s|%s\" \"$JVM_ARGS\" \"$1\"', sh]"));

    ObjectNode main = mainContainer(inject(pod, WANTED, IMAGE));

    List<String> command = new ArrayList<>();
    main.get("command").forEach(word -> command.add(word.asText()));
    command.add("an argument");
    ProcessBuilder process = new ProcessBuilder(command);
    process.environment().compute("JVM_ARGS", (name, ambient) -> own);
    assertThat(new String(process.start().getInputStream().readAllBytes(), UTF_8))
        .isEqualTo((own == null ? "" : own) + " " + FLAG + "|an argument");
    assertThat(main.get("env")).isEqualTo(mainContainer(pod).get("env"));
    assertThat(main.get("args")).isEqualTo(mainContainer(pod).get("args"));
  }

  @Test
  void theInitContainerInheritsIdentityButNoPrivilege() {
    JsonNode pod =
        taskManager(
            """
            securityContext:
              runAsUser: 9999
              runAsNonRoot: true
              seccompProfile: {type: RuntimeDefault}
              privileged: true
              capabilities: {add: [SYS_PTRACE]}
            """);

    assertThat(inject(pod, WANTED, IMAGE).at("/spec/initContainers/0/securityContext"))
        .isEqualTo(
            yaml(
                """
                runAsUser: 9999
                runAsNonRoot: true
                seccompProfile: {type: RuntimeDefault}
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: {drop: [ALL]}
                """));
  }

  @Test
  void aJobThatRequiresTheAgentWaitsForItsSettings() {
    assertThat(inject(taskManager(), REQUIRED, IMAGE).at("/spec/volumes/2/configMap"))
        .isEqualTo(yaml("{name: orders-watermark-policy, optional: false}"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          name: renamed                                                         | no container named flink-main-container
          {command: null, envFrom: [{secretRef: {name: s}}]}                    | valueFrom or envFrom
          {command: null, env: [{name: JVM_ARGS, valueFrom: {fieldRef: {}}}]}   | valueFrom or envFrom
          env: [{name: JVM_ARGS, value: "-javaagent:/my/watermark-agent.jar"}]  | JVM_ARGS loads another copy
          volumeMounts: [{name: mine, mountPath: /etc/watermark-policy}]        | its own volume mine at /etc/watermark-policy
          volumeMounts: [{name: watermark-agent, mountPath: /data}]             | its own volume watermark-agent at /data
          """)
  void aPodThatCannotTakeItIsReportedOrRefused(String container, String why) {
    ObjectNode pod = taskManager(container);

    JsonNode skipped =
        JsonPatch.apply(((PodMutation.Skip) PodMutation.of(pod, WANTED, IMAGE)).patch(), pod);

    assertThat(skipped.get("spec")).isEqualTo(pod.get("spec"));
    assertThat(skipped.at("/metadata/annotations/watermarkpolicy.dev~1agent").asText())
        .startsWith("skipped: ")
        .contains(why);
    assertThat(((PodMutation.Deny) PodMutation.of(pod, REQUIRED, IMAGE)).why()).contains(why);
  }

  @Test
  void neverTakesAnotherVolumeForItsOwn() {
    ObjectNode pod = taskManager();
    pod.withArray("/spec/volumes").add(yaml("{name: watermark-policy, configMap: {name: mine}}"));

    assertThat(PodMutation.of(pod, REQUIRED, IMAGE))
        .isEqualTo(new PodMutation.Deny("the pod has its own volume named watermark-policy"));
  }

  @Test
  void theCopyCanRunAgainAndAnyUserCanReadIt(@TempDir Path directory) throws Exception {
    Path source = Files.writeString(directory.resolve("source.jar"), "agent");
    Path target = directory.resolve("target.jar");

    CopyAgent.main(new String[] {source.toString(), target.toString()});
    CopyAgent.main(new String[] {source.toString(), target.toString()});

    assertThat(target).hasContent("agent");
    assertThat(Files.getPosixFilePermissions(target)).contains(PosixFilePermission.OTHERS_READ);
  }

  private static JsonNode inject(JsonNode pod, Need need, AgentImage image) {
    return JsonPatch.apply(((PodMutation.Inject) PodMutation.of(pod, need, image)).patch(), pod);
  }
}
