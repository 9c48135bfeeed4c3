package dev.watermarkpolicy.e2e;

import dev.watermarkpolicy.harness.KafkaBroker;
import dev.watermarkpolicy.harness.Scenario;
import dev.watermarkpolicy.kit.Loopback;
import java.util.List;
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
import org.apache.kafka.common.security.scram.ScramLoginModule;

/**
 * A broker with ACLs, a SASL_SSL listener and a mutual TLS one. One certificate serves both ends.
 */
final class SecuredKafka implements AutoCloseable {
  static final String PLAIN_USER = "plain-user";
  static final String PLAIN_PASSWORD = "plain-hunter2";

  final String sasl = Loopback.HOST + ":" + Loopback.freePort();
  final String mutualTls = Loopback.HOST + ":" + Loopback.freePort();
  final KafkaBroker broker;
  final String certificate;
  final String privateKey;

  SecuredKafka() throws Exception {
    SelfSigned keys = new SelfSigned("kafka", "ip:" + Loopback.HOST);
    certificate = keys.certificate;
    privateKey = keys.privateKey;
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
            auto.create.topics.enable=true
            sasl.enabled.mechanisms=PLAIN,SCRAM-SHA-512
            listener.name.sasl_ssl.plain.sasl.jaas.config=%5$s.plain.PlainLoginModule required user_%3$s="%4$s";
            listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config=%5$s.scram.ScramLoginModule required;
            authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer
            super.users=User:ANONYMOUS;User:%3$s;User:CN=kafka
            """
                .formatted(
                    keys.store,
                    SelfSigned.PASSWORD,
                    PLAIN_USER,
                    PLAIN_PASSWORD,
                    "org.apache.kafka.common.security"));
  }

  /** {@code shading} is what the job's Kafka classes have before their names. */
  Scenario asScramUser(Scenario scenario, String shading, String user, String password) {
    return scenario
        .kafka("group.id", "shop")
        .kafka("bootstrap.servers", sasl)
        .kafka("security.protocol", "SASL_SSL")
        .kafka("ssl.truststore.type", "PEM")
        .kafka("ssl.truststore.certificates", certificate)
        .kafka("sasl.mechanism", "SCRAM-SHA-512")
        .kafka(
            "sasl.jaas.config",
            "%s%s required username=\"%s\" password=\"%s\";"
                .formatted(shading, ScramLoginModule.class.getName(), user, password));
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
}
