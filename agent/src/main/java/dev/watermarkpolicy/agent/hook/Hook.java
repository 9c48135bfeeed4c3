package dev.watermarkpolicy.agent.hook;

import static net.bytebuddy.matcher.ElementMatchers.isBridge;
import static net.bytebuddy.matcher.ElementMatchers.named;
import static net.bytebuddy.matcher.ElementMatchers.not;

import net.bytebuddy.asm.Advice;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.description.method.MethodList;
import net.bytebuddy.description.modifier.Visibility;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.dynamic.DynamicType;
import net.bytebuddy.matcher.ElementMatcher;

/** The weaving of one class. Each step throws if the class is not as expected, and none is kept. */
final class Hook {
  private final TypeDescription type;
  private DynamicType.Builder<?> builder;

  Hook(TypeDescription type, DynamicType.Builder<?> builder) {
    this.type = type;
    this.builder = builder;
  }

  /** Only for a class that is never serialized. */
  Hook withField(String name) {
    builder = builder.defineField(name, Object.class, Visibility.PRIVATE);
    return this;
  }

  Hook on(String method, Class<?> advice) {
    return on(named(method), Advice.to(advice));
  }

  Hook on(ElementMatcher.Junction<MethodDescription> matcher, Advice advice) {
    if (methods(matcher).isEmpty()) {
      throw new IllegalStateException("no method where " + matcher);
    }
    builder = builder.visit(advice.on(matcher.and(not(isBridge()))));
    return this;
  }

  MethodList<?> methods(ElementMatcher.Junction<MethodDescription> matcher) {
    return type.getDeclaredMethods().filter(matcher.and(not(isBridge())));
  }

  byte[] bytes() {
    return builder.make().getBytes();
  }
}
