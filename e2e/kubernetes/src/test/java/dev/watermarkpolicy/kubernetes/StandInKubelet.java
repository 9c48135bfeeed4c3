package dev.watermarkpolicy.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.watermarkpolicy.kit.Child;
import dev.watermarkpolicy.kit.Project;
import dev.watermarkpolicy.kit.Unchecked;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.EnvVarSource;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.Volume;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Stands in for the kubelet: runs a pod's containers as processes, with their own command,
 * environment and service account. The pod gets a loopback address to itself. Volumes are folders,
 * and paths into them or into our image are rewritten to where those really are.
 */
public final class StandInKubelet {
  static final String OUR_IMAGE = "flink-watermark-operator:";

  private static final Pattern REFERENCE = Pattern.compile("\\$\\((\\w+)\\)");

  private final ControlPlane cluster;
  private final String namespace;
  private final PodSpec pod;
  private final Map<String, Path> volumes = new HashMap<>();
  private final String address =
      "127.97.%d.%d"
          .formatted(
              ThreadLocalRandom.current().nextInt(256),
              ThreadLocalRandom.current().nextInt(1, 255));

  public StandInKubelet(ControlPlane cluster, String namespace, PodSpec pod) {
    this.cluster = cluster;
    this.namespace = namespace;
    this.pod = pod;
    pod.getVolumes().forEach(volume -> volumes.put(volume.getName(), folder(volume)));
  }

  String address() {
    return address;
  }

  /** The folder behind a volume, for a test to fill where no stand-in does. */
  Path volume(String name) {
    return volumes.get(name);
  }

  Child run(Container container) {
    Map<String, Path> paths = new HashMap<>();
    List<String> command = new ArrayList<>(container.getCommand());
    if (container.getImage().startsWith(OUR_IMAGE)) {
      paths.put("/app", Image.built().root().resolve("app"));
      if (command.isEmpty()) {
        command.addAll(Image.built().entrypoint());
      }
    }
    command.addAll(container.getArgs());
    container
        .getVolumeMounts()
        .forEach(mount -> paths.put(mount.getMountPath(), volumes.get(mount.getName())));
    paths.remove("/tmp");

    Map<String, String> environment = environment(container);
    command.replaceAll(word -> relocate(expand(word, environment), paths));
    environment.replaceAll((name, value) -> relocate(value, paths));
    environment.put(
        "KUBECONFIG", cluster.kubeconfig(namespace, pod.getServiceAccountName()).toString());
    environment.merge("JAVA_TOOL_OPTIONS", limits(container), (own, ours) -> own + " " + ours);
    return Child.start(container.getName(), command, environment);
  }

  /** The JVM sizes itself by the memory limit, as it would by its cgroup. */
  public static String limits(Container container) {
    Quantity memory =
        container.getResources() == null
            ? null
            : container.getResources().getLimits().get("memory");
    return (memory == null ? "" : "-XX:MaxRAM=" + memory.getNumericalAmount().longValue())
        + (Boolean.getBoolean("benchmark") ? "" : " -XX:TieredStopAtLevel=1");
  }

  private Map<String, String> environment(Container container) {
    Map<String, String> values = new HashMap<>();
    container.getEnvFrom().forEach(from -> values.putAll(data(from.getConfigMapRef().getName())));
    for (EnvVar variable : container.getEnv()) {
      values.put(
          variable.getName(),
          variable.getValueFrom() == null
              ? expand(variable.getValue() == null ? "" : variable.getValue(), values)
              : resolve(variable.getValueFrom()));
    }
    return values;
  }

  private String resolve(EnvVarSource source) {
    if (source.getSecretKeyRef() != null) {
      var secrets = cluster.client().secrets().inNamespace(namespace);
      var data = secrets.withName(source.getSecretKeyRef().getName()).require().getData();
      return new String(
          Base64.getDecoder().decode(data.get(source.getSecretKeyRef().getKey())), UTF_8);
    }
    return switch (source.getFieldRef().getFieldPath()) {
      case "status.podIP" -> address;
      case "spec.nodeName" -> "localhost";
      default -> throw new IllegalArgumentException("No stand-in for " + source);
    };
  }

  private Path folder(Volume volume) {
    Path folder = Project.newDirectory("volume");
    if (volume.getConfigMap() != null) {
      ConfigMap map = configMap(volume.getConfigMap().getName());
      map.getData().forEach((file, text) -> Project.write(folder.resolve(file), text));
      for (var file : map.getBinaryData().entrySet()) {
        byte[] bytes = Base64.getDecoder().decode(file.getValue());
        Unchecked.run(() -> Files.write(folder.resolve(file.getKey()), bytes));
      }
    }
    return folder;
  }

  private Map<String, String> data(String name) {
    return configMap(name).getData();
  }

  private ConfigMap configMap(String name) {
    return Objects.requireNonNullElseGet(
        cluster.client().configMaps().inNamespace(namespace).withName(name).get(), ConfigMap::new);
  }

  /** A reference to nothing stays as it was written. */
  private static String expand(String text, Map<String, String> values) {
    return REFERENCE
        .matcher(text)
        .replaceAll(
            found -> Matcher.quoteReplacement(values.getOrDefault(found.group(1), found.group())));
  }

  private static String relocate(String text, Map<String, Path> paths) {
    for (var path : paths.entrySet()) {
      text =
          text.replaceAll(
              "(?<![\\w./-])" + Pattern.quote(path.getKey()) + "(?=/|$)",
              Matcher.quoteReplacement(path.getValue().toString()));
    }
    return text;
  }
}
