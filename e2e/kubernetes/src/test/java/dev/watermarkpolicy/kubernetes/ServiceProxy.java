package dev.watermarkpolicy.kubernetes;

import dev.watermarkpolicy.kit.Unchecked;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServicePort;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Stands in for kube-proxy: hands connections to a Service's address to its replicas in turn. */
final class ServiceProxy implements AutoCloseable {
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final ServerSocket listener;

  ServiceProxy(Service service, List<Replica> replicas) {
    ServicePort port = service.getSpec().getPorts().get(0);
    InetAddress address =
        Unchecked.get(() -> InetAddress.getByName(service.getSpec().getClusterIP()));
    if (!address.isLoopbackAddress()) {
      throw new IllegalStateException("Not a test's Service: " + address);
    }
    listener = Unchecked.get(() -> new ServerSocket(port.getPort(), 50, address));
    threads.execute(() -> accept(replicas, port.getTargetPort().getStrVal()));
  }

  private void accept(List<Replica> replicas, String targetPort) {
    for (int turn = 0; !listener.isClosed(); turn++) {
      try {
        Socket caller = listener.accept();
        List<Replica> ready = replicas.stream().filter(Replica::inService).toList();
        if (ready.isEmpty()) {
          caller.close();
        } else {
          Replica replica = ready.get(turn % ready.size());
          threads.execute(() -> join(caller, replica, targetPort));
        }
      } catch (IOException closed) {
        return;
      }
    }
  }

  private void join(Socket caller, Replica replica, String targetPort) {
    try (caller;
        Socket pod = new Socket()) {
      pod.connect(replica.port(targetPort));
      caller.setTcpNoDelay(true);
      pod.setTcpNoDelay(true);
      threads.execute(() -> copy(caller, pod));
      copy(pod, caller);
    } catch (IOException refused) {
      // The caller sees its connection closed, as it would with a real Service.
    }
  }

  private static void copy(Socket from, Socket to) {
    try (to) {
      from.getInputStream().transferTo(to.getOutputStream());
    } catch (IOException hungUp) {
      // Closing the other side has passed that on.
    }
  }

  @Override
  public void close() {
    Unchecked.run(listener::close);
    threads.shutdown();
  }
}
