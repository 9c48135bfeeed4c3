package dev.watermarkpolicy.agent.support;

import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reaches members that Flink keeps private, or whose class the agent cannot name. */
public final class Reflect {
  private static final ClassValue<Map<String, Field>> FIELDS =
      new ClassValue<>() {
        @Override
        protected Map<String, Field> computeValue(Class<?> type) {
          Map<String, Field> fields = new HashMap<>();
          for (Class<?> c = type; c != null && !c.getModule().isNamed(); c = c.getSuperclass()) {
            for (Field field : c.getDeclaredFields()) {
              field.setAccessible(true);
              fields.putIfAbsent(field.getName(), field);
            }
          }
          return fields;
        }
      };

  private Reflect() {}

  public static boolean has(Object target, String field) {
    return FIELDS.get(target.getClass()).containsKey(field);
  }

  /** The value at the end of a path of fields, none of which may be null. */
  public static Object get(Object target, String... path) {
    Object value = target;
    for (String field : path) {
      value = find(value, field);
      if (value == null) {
        throw new IllegalStateException(field + " is null in " + target.getClass().getName());
      }
    }
    return value;
  }

  public static @Nullable Object find(Object target, String field) {
    try {
      return field(target, field).get(target);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  public static void set(Object target, String field, Object value) {
    try {
      field(target, field).set(target, value);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  public static Method method(Class<?> type, String name, Class<?>... parameters) {
    try {
      Method method = type.getMethod(name, parameters);
      method.setAccessible(true);
      return method;
    } catch (NoSuchMethodException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Calls a method. An unchecked exception of the method's own comes out unwrapped. */
  public static Object call(Method method, Object target, Object... arguments) {
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof RuntimeException) {
        throw (RuntimeException) e.getCause();
      }
      throw new IllegalStateException(e);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  /** The class or superclass whose name ends so: shading changes how a name begins. */
  public static @Nullable Class<?> classEndingIn(Object target, String suffix) {
    Class<?> type = target.getClass();
    while (type != null && !type.getName().endsWith(suffix)) {
      type = type.getSuperclass();
    }
    return type;
  }

  private static Field field(Object target, String name) {
    Field field = FIELDS.get(target.getClass()).get(name);
    if (field == null) {
      throw new IllegalStateException(target.getClass().getName() + " has no field " + name);
    }
    return field;
  }
}
