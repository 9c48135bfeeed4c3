package dev.watermarkpolicy.agent.support;

import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;

/** Which classes really carry their hooks, so that nothing is claimed or begun without them. */
public final class Woven {
  private static final Map<ClassLoader, Set<String>> CLASSES = new WeakHashMap<>();

  private Woven() {}

  public static synchronized void add(ClassLoader loader, String className) {
    CLASSES.computeIfAbsent(loader, unused -> new HashSet<>()).add(className);
  }

  public static synchronized boolean is(Class<?> type) {
    return CLASSES.getOrDefault(type.getClassLoader(), Set.of()).contains(type.getName());
  }

  /** Throws unless the class carries its hooks. */
  public static void require(Class<?> type) {
    if (!is(type)) {
      throw new IllegalStateException(type.getName() + " is not woven");
    }
  }

  /** Loads the class if need be, since classes are woven as they load. */
  public static boolean is(String className, ClassLoader loader) {
    try {
      return is(Class.forName(className, false, loader));
    } catch (ClassNotFoundException e) {
      return false;
    }
  }
}
