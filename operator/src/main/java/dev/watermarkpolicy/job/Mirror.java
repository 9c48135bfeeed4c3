package dev.watermarkpolicy.job;

import java.util.HexFormat;
import java.util.SortedMap;

/**
 * The ConfigMap that carries a deployment's live keys to its TaskManagers.
 *
 * @param ownerUid the deployment that it was written for, which a reused name does not share
 * @param file the agent's settings file
 */
public record Mirror(String ownerUid, String file, boolean agentRequired, Ledger ledger) {
  /** Java properties that read back as exactly these settings, whatever text they hold. */
  public static String fileOf(SortedMap<String, String> settings) {
    StringBuilder file = new StringBuilder();
    settings.forEach(
        (key, value) ->
            file.append(AgentKeys.added(key).isPresent() ? AgentKeys.SINCE_2 : "")
                .append(escape(key, " =:#!"))
                .append('=')
                .append(escape(value, " "))
                .append('\n'));
    return file.toString();
  }

  // Properties.store would stamp the time into the file, and orders keys by chance.
  private static String escape(String text, String special) {
    StringBuilder escaped = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c < ' ' || c > '~') {
        escaped.append("\\u").append(HexFormat.of().toHexDigits(c));
      } else {
        escaped.append(c == '\\' || special.indexOf(c) >= 0 ? "\\" : "").append(c);
      }
    }
    return escaped.toString();
  }
}
