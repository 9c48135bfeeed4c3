package dev.watermarkpolicy.kubernetes;

import java.util.Map;
import java.util.Set;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.kubernetes.kubeclient.FlinkPod;
import org.apache.flink.kubernetes.kubeclient.factory.KubernetesTaskManagerFactory;
import org.apache.flink.kubernetes.kubeclient.parameters.KubernetesTaskManagerParameters;
import org.apache.flink.kubernetes.shaded.io.fabric8.kubernetes.api.model.Container;
import org.apache.flink.kubernetes.shaded.io.fabric8.kubernetes.client.utils.Serialization;
import org.apache.flink.runtime.clusterframework.ContaineredTaskManagerParameters;
import org.apache.flink.runtime.clusterframework.TaskExecutorProcessUtils;

/** A native-mode TaskManager pod, made by the code that Flink's JobManager makes it with. */
final class NativePod {
  static final String RESTRICTED =
      """
      securityContext:
        runAsNonRoot: true
        runAsUser: 9999
        allowPrivilegeEscalation: false
        capabilities: {drop: [ALL]}
        seccompProfile: {type: RuntimeDefault}
      """;

  private NativePod() {}

  /** As JSON, since Flink has its own copy of the Kubernetes classes. */
  static String of(String job) {
    Configuration configuration =
        Configuration.fromMap(
            Map.of(
                "kubernetes.cluster-id", job,
                "kubernetes.container.image.ref", "flink:1.20",
                "kubernetes.taskmanager.service-account", "flink",
                "taskmanager.rpc.port", "6122",
                "taskmanager.memory.process.size", "2g"));
    var resources = TaskExecutorProcessUtils.processSpecFromConfig(configuration);
    var parameters =
        new KubernetesTaskManagerParameters(
            configuration,
            job + "-taskmanager-1-1",
            "-Djobmanager.rpc.address=" + job,
            "-Xmx664m -Xms664m",
            ContaineredTaskManagerParameters.create(configuration, resources),
            Map.of(),
            Set.of());
    FlinkPod template =
        new FlinkPod.Builder()
            .withMainContainer(Serialization.unmarshal(RESTRICTED, Container.class))
            .build();
    return Serialization.asJson(
        KubernetesTaskManagerFactory.buildTaskManagerKubernetesPod(template, parameters)
            .getInternalResource());
  }
}
