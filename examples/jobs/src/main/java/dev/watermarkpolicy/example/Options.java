package dev.watermarkpolicy.example;

import java.util.List;

/**
 * Arguments such as {@code --topic orders}. Flink's own class for them moved in 2.0, and these jobs
 * run on 1.20 too.
 */
record Options(List<String> words) {
  boolean has(String name) {
    return words.contains("--" + name);
  }

  String get(String name, String otherwise) {
    return has(name) ? words.get(words.indexOf("--" + name) + 1) : otherwise;
  }
}
