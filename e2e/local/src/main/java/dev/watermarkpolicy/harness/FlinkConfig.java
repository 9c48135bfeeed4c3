package dev.watermarkpolicy.harness;

import dev.watermarkpolicy.kit.Loopback;
import dev.watermarkpolicy.kit.Project;
import dev.watermarkpolicy.kit.Unchecked;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What a distribution's configuration file and start scripts would give Flink's JVMs. */
final class FlinkConfig {
  private FlinkConfig() {}

  static void write(Path directory, int restPort, Duration metricRefresh, String more) {
    String config =
        """
        jobmanager.rpc.address: %1$s
        jobmanager.bind-host: %1$s
        jobmanager.rpc.port: %3$d
        taskmanager.host: %1$s
        taskmanager.bind-host: %1$s
        rest.address: %1$s
        rest.bind-address: %1$s
        rest.port: %2$d
        io.tmp.dirs: %4$s
        web.tmpdir: %4$s
        taskmanager.numberOfTaskSlots: 96
        taskmanager.load-balance.mode: SLOTS
        cluster.evenly-spread-out-slots: true
        taskmanager.cpu.cores: 2
        taskmanager.memory.task.heap.size: 2048m
        taskmanager.memory.task.off-heap.size: 0m
        taskmanager.memory.managed.size: 1536m
        taskmanager.memory.framework.heap.size: 128m
        taskmanager.memory.framework.off-heap.size: 128m
        taskmanager.memory.jvm-metaspace.size: 1024m
        taskmanager.memory.jvm-overhead.min: 192m
        taskmanager.memory.jvm-overhead.max: 192m
        taskmanager.memory.network.min: 128m
        taskmanager.memory.network.max: 128m
        restart-strategy.type: none
        metrics.fetcher.update-interval: %5$d
        web.refresh-interval: 500
        web.timeout: 180000
        pekko.ask.timeout: 120s
        heartbeat.timeout: 120000
        heartbeat.interval: 2000
        cluster.registration.error-delay: 500
        """
                .formatted(
                    Loopback.HOST,
                    restPort,
                    Loopback.freePort(),
                    directory.resolve("tmp"),
                    metricRefresh.toMillis())
            + more;
    Unchecked.run(() -> Files.createDirectories(directory.resolve("tmp")));
    // Flink 1.18 knows only the first name, and 2.0 only the second.
    Project.write(directory.resolve("flink-conf.yaml"), config);
    Project.write(directory.resolve("config.yaml"), config);
  }

  static List<String> jvmOptions(Path directory) {
    List<String> options = new ArrayList<>();
    Stream.of(
            "lang",
            "net",
            "io",
            "nio",
            "text",
            "time",
            "util",
            "lang.reflect",
            "util.concurrent",
            "util.concurrent.atomic",
            "util.concurrent.locks")
        .forEach(name -> options.add("--add-opens=java.base/java." + name + "=ALL-UNNAMED"));
    options.addAll(
        List.of(
            "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
            "--add-exports=java.base/sun.net.util=ALL-UNNAMED",
            "-Xms512m",
            "-Xmx2g",
            // Each job loads its own connector; a small start would mean a full GC for each.
            "-XX:MetaspaceSize=512m",
            "-Djava.io.tmpdir=" + directory.resolve("tmp"),
            "-Dorg.slf4j.simpleLogger.showDateTime=true",
            "-Dorg.slf4j.simpleLogger.dateTimeFormat=HH:mm:ss.SSS",
            "-Dorg.slf4j.simpleLogger.log.org.apache.kafka=warn",
            "-Dorg.slf4j.simpleLogger.log.org.apache.flink.kafka.shaded=warn"));
    return options;
  }
}
