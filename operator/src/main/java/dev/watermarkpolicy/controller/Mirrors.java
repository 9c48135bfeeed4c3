package dev.watermarkpolicy.controller;

import dev.watermarkpolicy.api.Names;
import dev.watermarkpolicy.job.Deployment;
import dev.watermarkpolicy.job.Ledger;
import dev.watermarkpolicy.job.Mirror;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A mirror as a ConfigMap, and back. */
final class Mirrors {
  private Mirrors() {}

  static String deploymentName(ConfigMap map) {
    return map.getMetadata().getLabels().getOrDefault(Names.DEPLOYMENT_LABEL, "");
  }

  static Mirror read(ConfigMap map) {
    ObjectMeta metadata = map.getMetadata();
    return new Mirror(
        owner(map).map(OwnerReference::getUid).orElse(""),
        map.getData().getOrDefault(Names.SETTINGS_FILE, ""),
        "true".equals(metadata.getLabels().get(Names.AGENT_REQUIRED_LABEL)),
        Ledger.read(metadata.getAnnotations().getOrDefault(Names.LEDGER_ANNOTATION, "")));
  }

  static Optional<OwnerReference> owner(ConfigMap map) {
    return map.getMetadata().getOwnerReferences().stream()
        .filter(owner -> owner.getKind().equals(Deployment.KIND))
        .findFirst();
  }

  /** The ConfigMap that holds this mirror, with whatever others have added to the last one. */
  static ConfigMap write(Deployment deployment, Mirror mirror, @Nullable ConfigMap last) {
    ConfigMap map =
        (last == null ? new ConfigMapBuilder() : new ConfigMapBuilder(last))
            .editOrNewMetadata()
            .withNamespace(deployment.namespace())
            .withName(Names.mirrorName(deployment.name()))
            .addToLabels(Names.DEPLOYMENT_LABEL, deployment.name())
            .addToLabels("app.kubernetes.io/managed-by", Names.FIELD_MANAGER)
            .removeFromLabels(Names.AGENT_REQUIRED_LABEL)
            .addToAnnotations(Names.LEDGER_ANNOTATION, mirror.ledger().write())
            .withOwnerReferences(
                new OwnerReferenceBuilder()
                    .withApiVersion(Deployment.API_VERSION)
                    .withKind(Deployment.KIND)
                    .withName(deployment.name())
                    .withUid(deployment.uid())
                    .withController(true)
                    .build())
            .endMetadata()
            .addToData(Names.SETTINGS_FILE, mirror.file())
            .build();
    if (mirror.agentRequired()) {
      map.getMetadata().getLabels().put(Names.AGENT_REQUIRED_LABEL, "true");
    }
    return map;
  }
}
