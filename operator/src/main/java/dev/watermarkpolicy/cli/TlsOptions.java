package dev.watermarkpolicy.cli;

import dev.watermarkpolicy.observe.RestTls;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The flags that say how a JobManager is reached over TLS. */
final class TlsOptions {
  @Spec(Spec.Target.MIXEE)
  private CommandSpec spec = CommandSpec.create();

  @Option(
      names = "--flink-ca",
      paramLabel = "FILE",
      description = "The authorities that sign JobManagers' REST certificates, as PEM.")
  private @Nullable Path ca;

  @Option(
      names = "--flink-client-certificate",
      paramLabel = "FILE",
      description = "For JobManagers that ask for one, as PEM.")
  private @Nullable Path certificate;

  @Option(
      names = "--flink-client-key",
      paramLabel = "FILE",
      description = "That certificate's key, as PEM.")
  private @Nullable Path key;

  /** Absent unless a CA is given. */
  @Nullable RestTls read() {
    if ((certificate == null) != (key == null) || (certificate != null && ca == null)) {
      throw new ParameterException(
          spec.commandLine(),
          "--flink-client-certificate and --flink-client-key go together, and with --flink-ca");
    }
    if (ca == null) {
      return null;
    }
    RestTls tls = new RestTls(ca, certificate, key);
    try {
      tls.context();
    } catch (IOException e) {
      throw new ParameterException(spec.commandLine(), String.valueOf(e.getMessage()), e);
    }
    return tls;
  }
}
