package dev.watermarkpolicy.observe;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.concurrent.CompletableFuture;

/** The REST API of one JobManager, however it is reached. */
@FunctionalInterface
public interface Rest {

  /** The JSON at a path such as {@code /jobs/overview}; a missing node if there is none. */
  CompletableFuture<JsonNode> get(String path);
}
