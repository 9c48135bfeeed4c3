package dev.watermarkpolicy.kit;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.ThreadLocalRandom;

/** Ports on the one address that anything here listens on. */
public final class Loopback {
  public static final String HOST = "127.0.0.1";

  // Below the ephemeral range: an outgoing connection can't take a port before its server does.
  private static int next = ThreadLocalRandom.current().nextInt(10_000, 30_000);

  private Loopback() {}

  public static synchronized int freePort() {
    while (!isFree(next)) {
      next++;
    }
    return next++;
  }

  public static boolean accepts(int port) {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      return socket.isConnected();
    } catch (IOException refused) {
      return false;
    }
  }

  private static boolean isFree(int port) {
    try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      return socket.isBound();
    } catch (IOException taken) {
      return false;
    }
  }
}
