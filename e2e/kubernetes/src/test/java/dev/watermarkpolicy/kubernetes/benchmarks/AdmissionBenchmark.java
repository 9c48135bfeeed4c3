package dev.watermarkpolicy.kubernetes.benchmarks;

import static dev.watermarkpolicy.kit.Wait.eventually;

import dev.watermarkpolicy.kit.Child;
import dev.watermarkpolicy.kubernetes.ControlPlane;
import dev.watermarkpolicy.kubernetes.Crds;
import dev.watermarkpolicy.kubernetes.Release;
import dev.watermarkpolicy.kubernetes.Replica;
import dev.watermarkpolicy.kubernetes.StandInKubelet;
import dev.watermarkpolicy.kubernetes.TestNamespace;
import io.fabric8.kubernetes.api.model.Pod;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.KeyStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/**
 * The latency of admission in a replica of the chart, beside an empty handler's in the same run.
 */
final class AdmissionBenchmark {
  private static final int CLIENTS = 50;
  private static final int JOBS = Integer.getInteger("jobs", 50);
  private static final int ROUNDS = Integer.getInteger("rounds", 6);
  private static final Duration ROUND = Duration.ofSeconds(Integer.getInteger("seconds", 3));
  private static final Duration WARM_UP = Duration.ofSeconds(Integer.getInteger("warmUp", 20));

  private AdmissionBenchmark() {}

  public static void main(String[] args) throws Exception {
    ControlPlane cluster = ControlPlane.shared();
    Crds.installFlink(cluster);
    TestNamespace jobs = new TestNamespace(cluster, cluster.namespace("jobs"));
    try (Release release = Release.watching(cluster, jobs.namespace())) {
      List<byte[]> reviews = new ArrayList<>();
      for (int i = 0; i < JOBS; i++) {
        jobs.policyFor("job-" + i);
        jobs.createRestricted("job-" + i, "");
        reviews.add(review(jobs, "job-" + i));
      }
      Replica replica = release.startReplica().awaitReady();
      for (int i = 0; i < JOBS; i++) {
        jobs.awaitConfigMap("job-" + i);
      }
      Map<String, String> identity = release.certificates().get().getData();
      SSLContext tls = trusting(identity.get("0.crt"));
      try (Child empty = emptyWebhook(release, identity)) {
        System.out.printf(
            "%d clients, %d jobs, requests of %d bytes%n", CLIENTS, JOBS, reviews.get(0).length);
        compare(
            new AdmissionLoad(address(empty), tls, reviews, "allowed"),
            new AdmissionLoad(replica.port("admission"), tls, reviews, "JSONPatch"));
      }
    }
    System.exit(0);
  }

  private static void compare(AdmissionLoad empty, AdmissionLoad admission) throws Exception {
    empty.run(CLIENTS, WARM_UP);
    admission.run(CLIENTS, WARM_UP);
    List<AdmissionLoad.Latencies> baseline = new ArrayList<>();
    List<AdmissionLoad.Latencies> ours = new ArrayList<>();
    for (int round = 0; round < ROUNDS; round++) {
      baseline.add(empty.run(CLIENTS, ROUND));
      ours.add(admission.run(CLIENTS, ROUND));
      double theirs = baseline.get(round).millis(0.99);
      double mine = ours.get(round).millis(0.99);
      System.out.printf(
          "round %d: p99 %.2f ms against %.2f ms, %.2f times%n",
          round + 1, mine, theirs, mine / theirs);
    }
    double p99 = print("empty handler", baseline);
    System.out.printf("p99 ratio: %.2f (target: at most 2)%n", print("admission", ours) / p99);
  }

  private static double print(String name, List<AdmissionLoad.Latencies> rounds) {
    AdmissionLoad.Latencies all = AdmissionLoad.Latencies.of(rounds);
    System.out.printf(
        "%-14s %6d calls/s   p50 %.2f ms   p99 %.2f ms   p99.9 %.2f ms%n",
        name,
        all.count() / ROUND.multipliedBy(ROUNDS).toSeconds(),
        all.millis(0.5),
        all.millis(0.99),
        all.millis(0.999));
    return all.millis(0.99);
  }

  /**
   * No webhook is registered yet, so a dry run gives the pod just as a webhook would be sent it.
   */
  private static byte[] review(TestNamespace jobs, String job) {
    var client = jobs.cluster().client();
    Pod pod = client.resource(jobs.taskManager(job)).dryRun().create();
    return AdmissionLoad.post(
        "/pods",
        """
        {"apiVersion":"admission.k8s.io/v1","kind":"AdmissionReview","request":{"uid":"%s",\
        "kind":{"group":"","version":"v1","kind":"Pod"},"namespace":"%s","operation":"CREATE",\
        "userInfo":{"username":"system:serviceaccount:flink"},"object":%s,"dryRun":false}}"""
            .formatted(
                pod.getMetadata().getUid(),
                jobs.namespace(),
                client.getKubernetesSerialization().asJson(pod)));
  }

  private static Child emptyWebhook(Release release, Map<String, String> identity) {
    var operator = release.podTemplate().getContainers().get(0);
    return Child.start(
        "empty",
        List.of("java", "-cp", "target/test-classes", EmptyWebhook.class.getName()),
        Map.of(
            "CERTIFICATE", identity.get("0.crt"),
            "KEY", identity.get("0.key"),
            "JDK_JAVA_OPTIONS", operator.getEnv().get(0).getValue(),
            "JAVA_TOOL_OPTIONS", StandInKubelet.limits(operator)));
  }

  private static InetSocketAddress address(Child empty) {
    Pattern port = Pattern.compile("port=(\\d+)\n");
    Matcher found =
        eventually("the empty webhook")
            .until(() -> port.matcher(empty.output()), matcher -> matcher.find());
    return new InetSocketAddress(
        InetAddress.getLoopbackAddress(), Integer.parseInt(found.group(1)));
  }

  private static SSLContext trusting(String certificate) throws Exception {
    KeyStore store = KeyStore.getInstance("PKCS12");
    store.load(null, null);
    store.setCertificateEntry("server", EmptyWebhook.certificate(certificate));
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(store);
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(null, trust.getTrustManagers(), null);
    return tls;
  }
}
