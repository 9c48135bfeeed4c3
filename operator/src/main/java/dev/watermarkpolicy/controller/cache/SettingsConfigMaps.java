package dev.watermarkpolicy.controller.cache;

import dev.watermarkpolicy.api.Names;
import dev.watermarkpolicy.job.FlinkDeployment;
import dev.watermarkpolicy.job.SettingsConfigMap;
import dev.watermarkpolicy.job.StoredState;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A settings ConfigMap as a ConfigMap, and back. */
public final class SettingsConfigMaps {
  private SettingsConfigMaps() {}

  public static String deploymentName(ConfigMap map) {
    return map.getMetadata().getLabels().getOrDefault(Names.DEPLOYMENT_LABEL, "");
  }

  public static SettingsConfigMap read(ConfigMap map) {
    ObjectMeta metadata = map.getMetadata();
    return new SettingsConfigMap(
        owner(map).map(OwnerReference::getUid).orElse(""),
        map.getData().getOrDefault(Names.SETTINGS_FILE, ""),
        "true".equals(metadata.getLabels().get(Names.AGENT_REQUIRED_LABEL)),
        StoredState.read(metadata.getAnnotations().getOrDefault(Names.STATE_ANNOTATION, "")));
  }

  public static Optional<OwnerReference> owner(ConfigMap map) {
    return map.getMetadata().getOwnerReferences().stream()
        .filter(owner -> owner.getKind().equals(FlinkDeployment.KIND))
        .findFirst();
  }

  /**
   * The ConfigMap that holds this settings ConfigMap, with whatever others have added to the last
   * one.
   */
  public static ConfigMap write(
      FlinkDeployment deployment, SettingsConfigMap configMap, @Nullable ConfigMap last) {
    ConfigMap map =
        (last == null ? new ConfigMapBuilder() : new ConfigMapBuilder(last))
            .editOrNewMetadata()
            .withNamespace(deployment.namespace())
            .withName(Names.configMapName(deployment.name()))
            .addToLabels(Names.DEPLOYMENT_LABEL, deployment.name())
            .addToLabels("app.kubernetes.io/managed-by", Names.FIELD_MANAGER)
            .removeFromLabels(Names.AGENT_REQUIRED_LABEL)
            .addToAnnotations(Names.STATE_ANNOTATION, configMap.stored().write())
            .withOwnerReferences(
                new OwnerReferenceBuilder()
                    .withApiVersion(FlinkDeployment.API_VERSION)
                    .withKind(FlinkDeployment.KIND)
                    .withName(deployment.name())
                    .withUid(deployment.uid())
                    .withController(true)
                    .build())
            .endMetadata()
            .addToData(Names.SETTINGS_FILE, configMap.file())
            .build();
    if (configMap.agentRequired()) {
      map.getMetadata().getLabels().put(Names.AGENT_REQUIRED_LABEL, "true");
    }
    return map;
  }
}
