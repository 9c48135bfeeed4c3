package dev.watermarkpolicy.agent.access;

import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import org.jspecify.annotations.Nullable;

/** A field whose presence and type were checked when this was made. */
public final class TypedField<T> {
  private final Field field;

  private TypedField(Field field) {
    this.field = field;
  }

  static <T> TypedField<T> of(Class<?> owner, String name, Class<? super T> type) {
    TypedField<T> found = ifPresent(owner, name, type);
    if (found == null) {
      throw new IllegalStateException(owner.getName() + " has no field " + name);
    }
    return found;
  }

  /** For a field that only some versions have. Superclasses are searched too. */
  static <T> @Nullable TypedField<T> ifPresent(Class<?> owner, String name, Class<? super T> type) {
    for (Class<?> c = owner; c != null; c = c.getSuperclass()) {
      Field field;
      try {
        field = c.getDeclaredField(name);
      } catch (NoSuchFieldException e) {
        continue;
      }
      if (!type.isAssignableFrom(MethodType.methodType(field.getType()).wrap().returnType())) {
        throw new IllegalStateException(field + " is not a " + type.getName());
      }
      field.setAccessible(true);
      return new TypedField<>(field);
    }
    return null;
  }

  Class<?> declaredType() {
    return field.getType();
  }

  public boolean isIn(Object target) {
    return field.getDeclaringClass().isInstance(target);
  }

  public T get(Object target) {
    T value = find(target);
    if (value == null) {
      throw new IllegalStateException(field + " is null");
    }
    return value;
  }

  @SuppressWarnings("unchecked")
  public @Nullable T find(Object target) {
    try {
      return (T) field.get(target);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  public void set(Object target, T value) {
    try {
      field.set(target, value);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }
}
