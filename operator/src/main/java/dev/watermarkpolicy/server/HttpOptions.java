package dev.watermarkpolicy.server;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The flags that say where a process serves its probes and metrics. */
public final class HttpOptions {
  @Spec(Spec.Target.MIXEE)
  private CommandSpec spec = CommandSpec.create();

  @Option(
      names = "--bind-address",
      paramLabel = "IP",
      description = "The address to listen on. Default: loopback.")
  private InetAddress bindAddress = InetAddress.getLoopbackAddress();

  @Option(
      names = "--http-port",
      paramLabel = "PORT",
      description = "For /healthz, /readyz and /metrics; 0 takes any. Default: ${DEFAULT-VALUE}.")
  private int port = 8080;

  public InetSocketAddress address() {
    if (port < 0 || port > 65535) {
      throw new ParameterException(spec.commandLine(), "--http-port must be from 0 to 65535");
    }
    return new InetSocketAddress(bindAddress, port);
  }
}
