package dev.watermarkpolicy.controller;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.watermarkpolicy.admission.AgentJar;
import dev.watermarkpolicy.controller.watch.NamespaceQuota;
import dev.watermarkpolicy.heartbeat.controller.ProducerImage;
import dev.watermarkpolicy.kit.MockApiServer;
import dev.watermarkpolicy.plan.Plan;
import dev.watermarkpolicy.plan.Planner;
import dev.watermarkpolicy.plan.facts.Facts;
import dev.watermarkpolicy.testing.MockNamespace;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.server.mock.KubernetesCrudDispatcher;
import io.fabric8.mockwebserver.http.MockResponse;
import io.fabric8.mockwebserver.http.RecordedRequest;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.awaitility.core.ConditionFactory;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterEach;

/** The controllers, in this JVM, against the mock API server. */
abstract class ControllersOnMock {
  static final AgentJar JAR = AgentJar.of("the agent".getBytes(UTF_8));

  /** Requests, as method and path, that are answered with HTTP 429. */
  volatile Predicate<String> throttled = request -> false;

  final MockApiServer cluster =
      new MockApiServer(
          new KubernetesCrudDispatcher(MockApiServer.KINDS) {
            @Override
            public MockResponse dispatch(RecordedRequest request) {
              return throttled.test(request.getMethod() + " " + request.getPath())
                  ? new MockResponse().setResponseCode(429)
                  : super.dispatch(request);
            }
          });

  final MockNamespace shop = new MockNamespace(cluster.client(), "shop");

  PrometheusMeterRegistry meters;
  final Clock clock = Clock.systemUTC();
  boolean agentEnabled = true;
  Set<String> namespaces = Set.of();

  /** What the chart's default memory limit gives one namespace. */
  long quotaBytes = 46 << 20;

  volatile Function<Facts, Plan> planner = Planner::plan;
  KubernetesClient operatorClient = cluster.client();
  private Controllers controllers;

  static ConditionFactory eventually() {
    return await().atMost(Duration.ofSeconds(60)).pollInterval(Duration.ofMillis(50));
  }

  static void soon(ThrowingRunnable assertion) {
    eventually().untilAsserted(assertion);
  }

  void awaitTargets(String... targets) {
    soon(() -> assertThat(shop.targets("p")).containsExactly(targets));
  }

  /** The first measurements of a job are written some polls after its settings are confirmed. */
  void awaitMeasurements(String job) {
    soon(
        () ->
            assertThat(List.of(shop.report(job), shop.policy("p")))
                .allSatisfy(
                    it ->
                        assertThat(it.toString())
                            .contains("seen to wait for watermarks", "ask again later")));
  }

  /** Starts the operator, in place of the last one. */
  Controllers startOperator() {
    return startOperator(null);
  }

  Controllers startOperator(ResourceID lease) {
    stopOperator();
    meters = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    ProducerImage image = new ProducerImage("operator:test", "Never", List.of("pull"));
    var options =
        new Controllers.Options(
            namespaces, true, Duration.ofMillis(200), null, JAR, agentEnabled, lease, image);
    controllers =
        new Controllers(
            operatorClient,
            options,
            meters,
            clock,
            facts -> planner.apply(facts),
            new NamespaceQuota(quotaBytes));
    controllers.start();
    return controllers;
  }

  void stopOperator() {
    if (controllers != null) {
      controllers.close();
      controllers = null;
    }
  }

  /** Has a new operator reconcile everything, and checks that it writes nothing. */
  void assertASecondReconcileWritesNothing() {
    stopOperator();
    cluster.writes.clear();
    startOperator();
    eventually().until(() -> meters.find("watermarkpolicy.reconcile").timers().size() >= 2);
    // Longer than the pause of a reconcile that has to wait for a cache or a poll.
    eventually()
        .during(Duration.ofSeconds(3))
        .failFast(() -> assertThat(cluster.writes).isEmpty())
        .until(() -> true);
  }

  @AfterEach
  void stop() {
    stopOperator();
    cluster.close();
  }
}
