package dev.watermarkpolicy.standin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.watermarkpolicy.kit.Project;
import dev.watermarkpolicy.kit.Unchecked;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;

/**
 * One run of the built jar's command line in this JVM. A JVM for each would take a third of the
 * tests' time.
 */
public record Invocation(int exitCode, String out, String err) {
  private static final Method EXECUTE = Unchecked.get(Invocation::load);

  public static Invocation of(List<String> arguments) {
    var out = new ByteArrayOutputStream();
    var err = new ByteArrayOutputStream();
    Object exitCode =
        Unchecked.get(
            () ->
                EXECUTE.invoke(
                    null,
                    InputStream.nullInputStream(),
                    out,
                    err,
                    arguments.toArray(String[]::new)));
    return new Invocation((Integer) exitCode, out.toString(UTF_8), err.toString(UTF_8));
  }

  /** Its standard output, if it succeeded. */
  public String succeeds() {
    if (exitCode != 0) {
      throw new IllegalStateException("Failed: " + this);
    }
    return out;
  }

  private static Method load() throws Exception {
    URL[] jar = {Project.operatorJar().toUri().toURL()};
    Method execute =
        new URLClassLoader(jar, ClassLoader.getPlatformClassLoader())
            .loadClass("dev.watermarkpolicy.cli.Main")
            .getDeclaredMethod(
                "execute",
                InputStream.class,
                OutputStream.class,
                OutputStream.class,
                String[].class);
    execute.setAccessible(true);
    return execute;
  }
}
