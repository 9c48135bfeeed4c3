package dev.watermarkpolicy.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;

/** One run of the command line, in this JVM. */
record Invocation(int exitCode, String out, String err) {
  static Invocation of(String stdin, String... arguments) {
    var out = new ByteArrayOutputStream();
    var err = new ByteArrayOutputStream();
    int exitCode =
        Main.execute(new ByteArrayInputStream(stdin.getBytes(UTF_8)), out, err, arguments);
    return new Invocation(exitCode, out.toString(UTF_8), err.toString(UTF_8));
  }
}
