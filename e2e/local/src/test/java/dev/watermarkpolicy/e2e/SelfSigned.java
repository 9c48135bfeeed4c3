package dev.watermarkpolicy.e2e;

import dev.watermarkpolicy.kit.Child;
import dev.watermarkpolicy.kit.Project;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;

/** A new certificate for loopback with its key, as a Java key store and as PEM. */
final class SelfSigned {
  static final String PASSWORD = "store-password";

  final Path store = Project.newDirectory("tls").resolve("keys.p12");
  final String certificate;
  final String privateKey;

  SelfSigned(String name, String address) throws Exception {
    List<String> keytool =
        new ArrayList<>(List.of(Child.javaBinary().resolveSibling("keytool").toString()));
    keytool.addAll(
        List.of(
            "-genkeypair",
            "-alias",
            name,
            "-keyalg",
            "RSA",
            "-dname",
            "CN=" + name,
            "-ext",
            "san=" + address));
    keytool.addAll(List.of("-keystore", store.toString(), "-storepass", PASSWORD));
    Child.start(keytool, Map.of(), store.resolveSibling("keytool.log")).succeeds();
    KeyStore keys = KeyStore.getInstance(store.toFile(), PASSWORD.toCharArray());
    certificate = pem("CERTIFICATE", keys.getCertificate(name).getEncoded());
    privateKey = pem("PRIVATE KEY", keys.getKey(name, PASSWORD.toCharArray()).getEncoded());
  }

  Path certificateFile() {
    return Project.write(store.resolveSibling("tls.crt"), certificate);
  }

  Path keyFile() {
    return Project.write(store.resolveSibling("tls.key"), privateKey);
  }

  private static String pem(String label, byte[] der) {
    return "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
        .formatted(label, Base64.getMimeEncoder().encodeToString(der));
  }
}
