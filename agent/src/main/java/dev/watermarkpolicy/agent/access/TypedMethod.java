package dev.watermarkpolicy.agent.access;

import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/** A method whose presence and type were checked when this was made. */
public final class TypedMethod<T> {
  private final Method method;

  private TypedMethod(Method method) {
    this.method = method;
  }

  static <T> TypedMethod<T> of(
      Class<?> owner, String name, Class<? super T> result, Class<?>... parameters) {
    Method method;
    try {
      method = owner.getDeclaredMethod(name, parameters);
    } catch (NoSuchMethodException e) {
      throw new IllegalStateException(e);
    }
    if (!result.isAssignableFrom(
        MethodType.methodType(method.getReturnType()).wrap().returnType())) {
      throw new IllegalStateException(method + " does not return a " + result.getName());
    }
    method.setAccessible(true);
    return new TypedMethod<>(method);
  }

  /** An unchecked exception of the method's own comes out unwrapped. */
  @SuppressWarnings("unchecked")
  public T call(@Nullable Object target, Object... arguments) {
    try {
      return (T) method.invoke(target, arguments);
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof RuntimeException) {
        throw (RuntimeException) e.getCause();
      }
      throw new IllegalStateException(e);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }
}
