package dev.watermarkpolicy.harness;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.watermarkpolicy.kit.Unchecked;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The agent's settings file, which concurrent scenarios share through one entry each. */
public final class SettingsFile {
  private final Path path;
  private final Map<String, List<String>> sources = new LinkedHashMap<>();
  private List<String> topLevel = List.of();

  SettingsFile(Path path) {
    this.path = path;
    write();
  }

  public Path path() {
    return path;
  }

  /** Replaces one source's settings with lines such as {@code idle-timeout=2s}. */
  public synchronized void set(String source, String... lines) {
    sources.put(source, List.of(lines));
    write();
  }

  public synchronized void remove(String source) {
    if (sources.remove(source) != null) {
      write();
    }
  }

  /** Replaces the settings that reach every job on the cluster. */
  public synchronized void setTopLevel(String... lines) {
    topLevel = List.of(lines);
    write();
  }

  private void write() {
    List<String> lines = new ArrayList<>(topLevel);
    int index = 0;
    for (Map.Entry<String, List<String>> source : sources.entrySet()) {
      String prefix = "sources." + index++ + ".";
      lines.add(prefix + "name=" + source.getKey());
      source.getValue().forEach(line -> lines.add(prefix + line));
    }
    Path next = path.resolveSibling(path.getFileName() + ".next");
    Unchecked.run(() -> Files.move(Files.write(next, lines), path, ATOMIC_MOVE));
  }
}
