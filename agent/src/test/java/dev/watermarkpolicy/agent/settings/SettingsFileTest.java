package dev.watermarkpolicy.agent.settings;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import dev.watermarkpolicy.protocol.Setting;
import dev.watermarkpolicy.protocol.SourceId;
import dev.watermarkpolicy.protocol.SourceSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SettingsFileTest {
  private final List<AgentSettings> seen = new ArrayList<>();
  private Path path;
  private SettingsFile file;

  @BeforeEach
  void startWithNoFile(@TempDir Path directory) throws IOException {
    path = directory.resolve("agent.properties");
    file = new SettingsFile(path, seen::add);
    file.poll();
    assertThat(latest().digest).isEqualTo(AgentSettings.NONE.digest);
    save("idle-timeout=5s");
  }

  @Test
  void aBadValueKeepsTheLastGoodOneAndTheOtherKeysApply() throws IOException {
    save("idle-timeout=soon\nidle-timout=1s\nheartbeat-filter=true");
    assertThat(latest().keys.filtersHeartbeats()).isTrue();
    assertThat(idleTimeout()).isEqualTo(5000);
    assertThat(latest().error).startsWith("idle-timeout:").contains("idle-timout:");

    save("idle-timeout=5s");
    assertThat(latest().error).isNull();
  }

  @Test
  void aFileThatIsNotUtf8OrTooLargeSaysSo() throws IOException {
    Files.writeString(path, "idle-timeout=1s", UTF_16);
    file.poll();
    assertThat(latest().error).contains("UTF-8");

    save("#".repeat(2 << 20));
    assertThat(latest().error).contains("larger than 1 MiB");
    assertThat(idleTimeout()).isEqualTo(5000);
  }

  @Test
  void aFileCaughtWhileItIsWrittenIsNeverApplied() throws IOException {
    seen.clear();
    Files.writeString(path, "");
    file.poll();
    save("idle-timeout=7s");
    assertThat(seen).hasSize(1);
    assertThat(idleTimeout()).isEqualTo(7000);
  }

  @Test
  void aDeletedFileMeansNoSettings() throws IOException {
    Files.delete(path);
    file.poll();
    file.poll();
    assertThat(inForce().has(Setting.IDLE_TIMEOUT)).isFalse();
  }

  private void save(String text) throws IOException {
    Files.writeString(path, text);
    file.poll();
    file.poll();
  }

  private AgentSettings latest() {
    return seen.get(seen.size() - 1);
  }

  private SourceSettings inForce() {
    return latest().keys.settings().forSource(SourceId.named("any"));
  }

  private long idleTimeout() {
    return inForce().duration(Setting.IDLE_TIMEOUT).orElseThrow().toMillis();
  }
}
