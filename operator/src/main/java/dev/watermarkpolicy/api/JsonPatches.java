package dev.watermarkpolicy.api;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;

/** Writes JSON Patches. */
public final class JsonPatches {
  private JsonPatches() {}

  /** A patch that fails with a conflict unless the resource still has this version. */
  public static ArrayNode from(String resourceVersion) {
    ArrayNode patch = Json.MAPPER.createArrayNode();
    step(patch, "replace", "/metadata/resourceVersion").put("value", resourceVersion);
    return patch;
  }

  public static ObjectNode step(ArrayNode patch, String op, String path) {
    return patch.addObject().put("op", op).put("path", path);
  }
}
