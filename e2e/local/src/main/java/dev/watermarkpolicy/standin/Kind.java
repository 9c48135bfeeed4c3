package dev.watermarkpolicy.standin;

/** The kinds of resource in use. All live in the namespace {@code default}. */
public enum Kind {
  POLICY("/apis/watermarkpolicy.dev/v1alpha1", "watermarkpolicies"),
  FLINK_DEPLOYMENT("/apis/flink.apache.org/v1beta1", "flinkdeployments"),
  SESSION_JOB("/apis/flink.apache.org/v1beta1", "flinksessionjobs"),
  REPORT("/apis/watermarkpolicy.dev/v1alpha1", "watermarkreports"),
  DEPLOYMENT("/apis/apps/v1", "deployments"),
  CONFIG_MAP("/api/v1", "configmaps"),
  POD("/api/v1", "pods"),
  SERVICE("/api/v1", "services"),
  EVENT("/apis/events.k8s.io/v1", "events");

  final String path;

  Kind(String api, String plural) {
    this.path = api + "/namespaces/default/" + plural;
  }
}
