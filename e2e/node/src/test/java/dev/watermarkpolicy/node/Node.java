package dev.watermarkpolicy.node;

import static java.util.Objects.requireNonNull;

import dev.watermarkpolicy.harness.KafkaBroker;
import dev.watermarkpolicy.kit.Child;
import dev.watermarkpolicy.kit.Project;
import dev.watermarkpolicy.kit.Unchecked;
import dev.watermarkpolicy.kit.Wait;
import dev.watermarkpolicy.standin.Manifests;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.dsl.EditReplacePatchable;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The cluster that {@code e2e/node/run} has started, and in whose network this JVM runs. */
final class Node {
  static final String ADDRESS = "10.88.0.1";
  static final String REGISTRY = ADDRESS + ":5000";
  static final String BROKER = ADDRESS + ":9092";
  static final String IMAGE = "flink-watermark-operator";
  static final String NAMESPACE = "flink-watermark";

  final KubernetesClient client;
  final KafkaBroker kafka =
      KafkaBroker.start(
          List.of("PODS://" + BROKER),
          "listener.security.protocol.map=PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,PODS:PLAINTEXT");

  private final Path directory =
      Path.of(requireNonNull(System.getProperty("node"), "run these tests with e2e/node/run"));

  Node() {
    Config config = Config.fromKubeconfig(directory.resolve("kubeconfig").toFile());
    config.setRequestTimeout((int) Wait.PATIENCE.toMillis());
    client = new KubernetesClientBuilder().withConfig(config).build();
  }

  /** Runs Helm on the operator's release, with this chart and tag, and waits for it. */
  void helm(String command, Path chart, String tag, String... flags) {
    List<String> words =
        new ArrayList<>(
            List.of(
                command,
                IMAGE,
                chart.toString(),
                "--namespace=" + NAMESPACE,
                "--set=image.repository=" + REGISTRY + "/" + IMAGE + ",image.tag=" + tag));
    words.addAll(List.of(flags));
    client("helm4", Map.of(), words).succeeds();
  }

  /**
   * {@code kubectl watermark}, from the archive that the build leaves, unpacked outside the
   * checkout.
   */
  Child plugin(String... arguments) {
    Path folder = Unchecked.get(() -> Files.createTempDirectory("plugin"));
    String archive = Project.operatorJar().resolveSibling("kubectl-watermark.tar").toString();
    run("tar", "tar", "-xf", archive, "-C", folder.toString(), "--strip-components=1");
    Child plugin =
        client(
            "kubectl",
            Map.of("PATH", folder + ":" + System.getenv("PATH")),
            Stream.concat(Stream.of("watermark"), Stream.of(arguments)).toList());
    plugin.exitCode();
    Project.delete(folder);
    return plugin;
  }

  void removeOurImage() {
    String script = Project.ROOT.resolve("e2e/node/cluster").toString();
    run("remove", script, "remove-image", directory.toString(), IMAGE);
  }

  /** Applies a JSON Merge Patch, written as YAML. */
  static void merge(EditReplacePatchable<?> resource, String patch) {
    resource.patch(PatchContext.of(PatchType.JSON_MERGE), Manifests.parse(patch).toString());
  }

  List<Pod> operatorPods() {
    return client.pods().inNamespace(NAMESPACE).list().getItems();
  }

  /** Waits until the one replica runs this tag, and is ready. */
  void awaitOperator(String tag) {
    Wait.until(
        () -> "the operator of " + tag + ", not " + operatorPods(),
        Wait.PATIENCE,
        () -> {
          List<Pod> pods = operatorPods();
          return pods.size() == 1
              && pods.get(0).getSpec().getContainers().get(0).getImage().endsWith(":" + tag)
              && client.resource(pods.get(0)).isReady();
        });
  }

  private Child client(String program, Map<String, String> environment, List<String> arguments) {
    String script = Project.ROOT.resolve("e2e/control-plane").toString();
    List<String> words = new ArrayList<>(List.of(script, program, directory.toString()));
    words.addAll(arguments);
    return Child.start(program, words, environment);
  }

  private static void run(String name, String... command) {
    Child.start(name, List.of(command), Map.of()).succeeds();
  }
}
