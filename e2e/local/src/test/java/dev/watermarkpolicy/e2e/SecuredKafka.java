package dev.watermarkpolicy.e2e;

import dev.watermarkpolicy.harness.KafkaBroker;
import dev.watermarkpolicy.kit.Child;
import dev.watermarkpolicy.kit.Loopback;
import dev.watermarkpolicy.kit.Project;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;

/**
 * A broker with ACLs, a SASL_SSL listener and a mutual TLS one. One certificate serves both ends.
 */
final class SecuredKafka implements AutoCloseable {
  static final String PLAIN_USER = "plain-user";
  static final String PLAIN_PASSWORD = "plain-hunter2";
  private static final String STORE_PASSWORD = "store-password";

  final String sasl = Loopback.HOST + ":" + Loopback.freePort();
  final String mutualTls = Loopback.HOST + ":" + Loopback.freePort();
  final KafkaBroker broker;
  final String certificate;
  final String privateKey;

  SecuredKafka() throws Exception {
    Path store = Project.newDirectory("tls").resolve("kafka.p12");
    List<String> keytool =
        new ArrayList<>(List.of(Child.javaBinary().resolveSibling("keytool").toString()));
    keytool.addAll(
        List.of("-genkeypair", "-alias", "kafka", "-keyalg", "EC", "-dname", "CN=kafka"));
    keytool.addAll(
        List.of(
            "-ext",
            "san=ip:" + Loopback.HOST,
            "-keystore",
            store.toString(),
            "-storepass",
            STORE_PASSWORD));
    Child.start(keytool, Map.of(), store.resolveSibling("keytool.log")).succeeds();
    KeyStore keys = KeyStore.getInstance(store.toFile(), STORE_PASSWORD.toCharArray());
    certificate = pem("CERTIFICATE", keys.getCertificate("kafka").getEncoded());
    privateKey =
        pem("PRIVATE KEY", keys.getKey("kafka", STORE_PASSWORD.toCharArray()).getEncoded());
    broker =
        KafkaBroker.start(
            List.of("SASL_SSL://" + sasl, "SSL://" + mutualTls),
            """
            listener.security.protocol.map=PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,SASL_SSL:SASL_SSL,SSL:SSL
            ssl.keystore.location=%1$s
            ssl.keystore.password=%2$s
            ssl.truststore.location=%1$s
            ssl.truststore.password=%2$s
            ssl.client.auth=required
            sasl.enabled.mechanisms=PLAIN,SCRAM-SHA-512
            listener.name.sasl_ssl.plain.sasl.jaas.config=%5$s.plain.PlainLoginModule required user_%3$s="%4$s";
            listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config=%5$s.scram.ScramLoginModule required;
            authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer
            super.users=User:ANONYMOUS;User:%3$s;User:CN=kafka
            """
                .formatted(
                    store,
                    STORE_PASSWORD,
                    PLAIN_USER,
                    PLAIN_PASSWORD,
                    "org.apache.kafka.common.security"));
  }

  void addScramUser(String user, String password) throws Exception {
    var info = new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_512, 4096);
    broker
        .admin()
        .alterUserScramCredentials(List.of(new UserScramCredentialUpsertion(user, info, password)))
        .all()
        .get();
  }

  void allow(String user, AclOperation operation, ResourceType type, String name) throws Exception {
    var entry = new AccessControlEntry("User:" + user, "*", operation, AclPermissionType.ALLOW);
    var resource = new ResourcePattern(type, name, PatternType.LITERAL);
    broker.admin().createAcls(List.of(new AclBinding(resource, entry))).all().get();
  }

  @Override
  public void close() {
    broker.close();
  }

  private static String pem(String label, byte[] der) {
    return "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
        .formatted(label, Base64.getMimeEncoder().encodeToString(der));
  }
}
