package dev.watermarkpolicy.demo;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.watermarkpolicy.harness.Flow;
import dev.watermarkpolicy.harness.Tally;
import dev.watermarkpolicy.harness.Window;
import dev.watermarkpolicy.kit.Wait;
import dev.watermarkpolicy.standin.AppliedPolicy;
import dev.watermarkpolicy.standin.DeployedJob;
import java.util.Map;
import java.util.TreeMap;

/** The acts, in order. Each throws if what it says is not so. */
final class Story {
  private static final String OUR_KEYS = "kubernetes.operator.plugins.watermark-policy.";

  private final World world;
  private final DeployedJob orders;
  final Board board;
  private final AppliedPolicy policy;
  final PolicyView view;

  Story(World world) {
    this.world = world;
    this.orders = world.orders();
    this.board = new Board(world);
    this.policy = new AppliedPolicy(world.api(), "orders");
    this.view = new PolicyView(policy);
  }

  void stall() {
    Say.act("One partition goes silent, and the job stalls");
    Say.text(
        "A window fires when the watermark of every partition has passed its end. This job's code"
            + " keeps each watermark 5 s behind the partition's newest order. Orders arrive on all"
            + " four partitions, and after three seconds orders-3 stops.");
    world.topic().flow(0, 1, 2);
    long silentSince;
    try (Flow fourth = world.topic().flow(3)) {
      // Some history, so that the first windows are due at once.
      world.topic().fill(fourth.now() - 6000, ofSeconds(1).dividedBy(10), 60, 0, 1, 2, 3);
      Wait.sleep(ofSeconds(3));
      silentSince = fourth.now();
    }
    board.header();
    board.showUntil(
        "the first windows",
        ofMinutes(1),
        () -> board.firedUntil() > 0 && System.currentTimeMillis() > silentSince + 9000);
    require(board.firedUntil() < silentSince - 4000, "the job should have stalled");
    Say.text("Flink calls the job " + orders.job().state() + ", but no window will fire again.");
  }

  void apply(ObjectNode manifest) {
    Say.act("Apply a WatermarkPolicy");
    manifest
        .path("spec")
        .forEachEntry((field, value) -> Say.quote("policy", field + ": " + plain(value)));
    String jobId = orders.job().id();
    AppliedPolicy.apply(world.api(), manifest);
    view.showUntilState("AwaitingRestart");
    Say.text("The operator has put these keys into the FlinkDeployment, and restarted nothing:");
    showKeys();
    requireStillRunning(jobId);
  }

  void restart() {
    Say.act("The job's owner restarts it once, from a savepoint, to load the agent");
    orders.suspend();
    view.showUntil("the suspension", target -> target.path("state").asText().equals("Injected"));
    orders.start(world.operator());
    String options = orders.pod().at("/spec/containers/0/env/0/value").asText();
    require(options.contains("-javaagent:"), "admission should have added the agent");
    Say.text("The job's jar is the same. Admission has changed the new TaskManager's pod:");
    Say.quote("pod", "JVM_ARGS=" + options);
  }

  void flow() {
    Say.act("Windows fire again");
    Say.text(
        "Once orders-3 has been silent for the idle timeout, and Kafka confirms that nothing in it"
            + " is unread, it stops holding the others back.");
    long now = System.currentTimeMillis();
    board.header();
    board.showUntil(
        "the windows to fire; the policy allows them " + policy.target().path("worstWait").asText(),
        ofMinutes(1),
        () -> board.firedUntil() > now + 10_000);
    view.showUntilState("Effective");
    requireExactCounts();
  }

  void retune() {
    Say.act("Retune the running job: outOfOrderness from 3s to 1s");
    String jobId = orders.job().id();
    policy.editWatermark(watermark -> watermark.put("outOfOrderness", "1s"));
    view.showUntil(
        "the job to confirm 1s",
        target ->
            target.path("state").asText().equals("Effective")
                && target.at("/sources/0/outOfOrderness").asText().equals("1s"));
    long now = System.currentTimeMillis();
    board.header();
    board.showUntil("more windows", ofMinutes(1), () -> board.firedUntil() > now + 3000);
    requireStillRunning(jobId);
    Say.text("The watermarks follow the clock more closely, and the job never restarted.");
    requireExactCounts();
  }

  void refuse() {
    Say.act("An edit that breaks the latency budget is refused: idleTimeout 30s");
    Map<String, String> before = keys();
    policy.editWatermark(watermark -> watermark.put("idleTimeout", "30s"));
    view.showUntilEvent("BudgetExceeded");
    Say.text("The job keeps its last accepted settings:");
    showKeys();
    require(keys().equals(before), "a refused edit should change no key");
    long now = System.currentTimeMillis();
    orders.job().await(() -> "more windows", () -> board.firedUntil() > now);
    requireExactCounts();
  }

  private Map<String, String> keys() {
    Map<String, String> keys = new TreeMap<>();
    orders.spec().path("flinkConfiguration").forEachEntry((k, v) -> keys.put(k, v.asText()));
    keys.keySet().removeIf(key -> !key.startsWith(OUR_KEYS));
    return keys;
  }

  private void showKeys() {
    keys().forEach((key, value) -> Say.quote("spec", key + ": " + value));
  }

  private void requireStillRunning(String jobId) {
    long restarts =
        orders.job().rest().get("/jobs/" + jobId + "/exceptions").findValues("stacktrace").size();
    require(
        orders.job().state().equals("RUNNING")
            && restarts == 0
            && !orders.spec().has("restartNonce"),
        "the job should have kept running");
  }

  void requireExactCounts() {
    if (keys().containsValue("Processing")) {
      world.topic().close();
      int sent = world.topic().sent().size();
      orders.job().await(() -> sent + " orders to be counted", () -> counted() == sent);
      Say.text("The windows go by arrival. " + sent + " orders were sent, and as many counted.");
      return;
    }
    Tally tally = board.tally();
    require(tally.exact(), "the counts should be exact: " + tally);
    Say.text(
        "So far %d windows have counted %d orders. Each count equals what was sent."
            .formatted(tally.counted().size(), tally.total()));
  }

  private long counted() {
    return board.windows().stream().mapToLong(Window::count).sum();
  }

  private static String plain(JsonNode value) {
    return value.toString().replace("\"", "").replaceAll("([:,])", "$1 ");
  }

  private static void require(boolean holds, String claim) {
    if (!holds) {
      throw new IllegalStateException(claim);
    }
  }
}
