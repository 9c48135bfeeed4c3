package dev.watermarkpolicy.admission;

import java.io.ByteArrayOutputStream;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The certificates that all replicas share, oldest first. A successor is made and trusted at half
 * of a certificate's life and served from three quarters, and the old one stays trusted to its end.
 * So replicas need not switch at the same moment, and no call fails in between.
 */
record SharedCertificates(List<ServingCertificate> identities) {
  private static final Logger log = LoggerFactory.getLogger(SharedCertificates.class);
  private static final double RENEW_AT = 0.5;
  private static final double SWITCH_AT = 0.75;
  private static final int SIZE = 2;

  /** Leaves out what is damaged or was made for another host, so that it gets replaced. */
  static SharedCertificates read(Map<String, String> secretData, String host) {
    List<ServingCertificate> identities = new ArrayList<>();
    for (int i = 0; i < SIZE && secretData.containsKey(i + ".crt"); i++) {
      try {
        ServingCertificate identity =
            ServingCertificate.read(decode(secretData, i + ".crt"), decode(secretData, i + ".key"));
        if (identity.isFor(host)) {
          identities.add(identity);
        }
      } catch (GeneralSecurityException e) {
        log.warn("Admission certificate {} can't be read and is dropped: {}", i, e.getMessage());
      }
    }
    return new SharedCertificates(List.copyOf(identities));
  }

  /** This keyring, with a new certificate if one is due. */
  SharedCertificates renewed(String host, Instant now, Duration lifetime) {
    if (identities.isEmpty()) {
      return new SharedCertificates(List.of(ServingCertificate.issue(host, now, lifetime)));
    }
    return newest().spent(now) < RENEW_AT
        ? this
        : new SharedCertificates(List.of(newest(), ServingCertificate.issue(host, now, lifetime)));
  }

  ServingCertificate serving(Instant now) {
    return identities.get(0).spent(now) < SWITCH_AT ? identities.get(0) : newest();
  }

  String caBundle() {
    ByteArrayOutputStream bundle = new ByteArrayOutputStream();
    identities.forEach(identity -> bundle.writeBytes(identity.certificatePem()));
    return encode(bundle.toByteArray());
  }

  Map<String, String> secretData() {
    Map<String, String> data = new HashMap<>();
    for (int i = 0; i < identities.size(); i++) {
      data.put(i + ".crt", encode(identities.get(i).certificatePem()));
      data.put(i + ".key", encode(identities.get(i).key().getEncoded()));
    }
    return data;
  }

  private ServingCertificate newest() {
    return identities.get(identities.size() - 1);
  }

  private static byte[] decode(Map<String, String> data, String key) {
    return Base64.getDecoder().decode(data.getOrDefault(key, ""));
  }

  private static String encode(byte[] bytes) {
    return Base64.getEncoder().encodeToString(bytes);
  }
}
