package dev.watermarkpolicy.kubernetes;

import static dev.watermarkpolicy.kit.Wait.eventually;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.watermarkpolicy.kit.Project;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.api.model.apiextensions.v1.JSONSchemaProps;
import io.fabric8.kubernetes.api.model.apiextensions.v1.JSONSchemaPropsBuilder;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.CustomResourceDefinitionContext;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Our CRD and Apache's, on the test cluster. Installing one that is there does nothing. */
public final class Crds {
  static final List<String> OURS =
      Stream.of("watermarkpolicies", "clusterwatermarkpolicies", "watermarkreports")
          .map(plural -> plural + ".watermarkpolicy.dev")
          .toList();
  static final String DEPLOYMENTS = "flinkdeployments.flink.apache.org";

  private Crds() {}

  static void installOurs(ControlPlane cluster) {
    OURS.forEach(name -> install(cluster, Project.CHART.resolve("files/crds/" + name + ".yaml")));
  }

  static void install(ControlPlane cluster, Path file) {
    CustomResourceDefinition crd = load(cluster, file);
    if (named(cluster, crd.getMetadata().getName()).get() == null) {
      create(cluster, crd);
    }
  }

  /** The CRDs of 1.10, the newest on Maven Central, with what later releases allow besides. */
  public static void installFlink(ControlPlane cluster) {
    for (String name : List.of(DEPLOYMENTS, "flinksessionjobs.flink.apache.org")) {
      if (named(cluster, name).get() == null) {
        CustomResourceDefinition crd = load(cluster, cluster.directory().resolve(name + "-v1.yml"));
        if (name.equals(DEPLOYMENTS)) {
          allowFlink2AndNestedKeys(crd);
        }
        create(cluster, crd);
      }
    }
  }

  /** Removes it, with every resource of its kind. None may have a finalizer left. */
  static void remove(ControlPlane cluster, String name) {
    named(cluster, name).delete();
    eventually(name + " to go").until(() -> named(cluster, name).get() == null);
  }

  static Resource<CustomResourceDefinition> named(ControlPlane cluster, String name) {
    return cluster.client().apiextensions().v1().customResourceDefinitions().withName(name);
  }

  private static void allowFlink2AndNestedKeys(CustomResourceDefinition crd) {
    JSONSchemaProps root = crd.getSpec().getVersions().get(0).getSchema().getOpenAPIV3Schema();
    Map<String, JSONSchemaProps> spec = root.getProperties().get("spec").getProperties();
    for (String version : List.of("v2_0", "v2_1", "v2_2", "v2_3")) {
      spec.get("flinkVersion").getEnum().add(new TextNode(version));
    }
    spec.put(
        "flinkConfiguration",
        new JSONSchemaPropsBuilder().withXKubernetesPreserveUnknownFields(true).build());
  }

  private static CustomResourceDefinition load(ControlPlane cluster, Path file) {
    return cluster.parse(Project.read(file), CustomResourceDefinition.class);
  }

  private static void create(ControlPlane cluster, CustomResourceDefinition crd) {
    cluster.client().resource(crd).create();
    var resources =
        cluster.client().genericKubernetesResources(CustomResourceDefinitionContext.fromCrd(crd));
    eventually(crd.getMetadata().getName() + " to be served")
        .ignoreExceptions()
        .until(() -> resources.inNamespace("default").list().getItems().isEmpty());
  }
}
