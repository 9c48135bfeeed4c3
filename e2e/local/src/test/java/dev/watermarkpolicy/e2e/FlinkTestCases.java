package dev.watermarkpolicy.e2e;

import dev.watermarkpolicy.harness.Api;
import dev.watermarkpolicy.harness.FlinkVersion;
import dev.watermarkpolicy.matrix.Outcome;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.ArgumentsProvider;
import org.junit.jupiter.params.support.ParameterDeclarations;

/** Lists the cases of a {@link FlinkTest}, and records how each ended. */
final class FlinkTestCases implements ArgumentsProvider, InvocationInterceptor {
  @Override
  public Stream<Arguments> provideArguments(
      ParameterDeclarations parameters, ExtensionContext context) {
    FlinkTest test = context.getRequiredTestMethod().getAnnotation(FlinkTest.class);
    return FlinkVersion.underTest().stream()
        .filter(version -> test.until().atLeast(version))
        .flatMap(version -> Arrays.stream(test.apis()).map(api -> Arguments.of(version, api)));
  }

  @Override
  public void interceptTestTemplateMethod(
      Invocation<Void> invocation, ReflectiveInvocationContext<Method> call, ExtensionContext all)
      throws Throwable {
    String feature = call.getExecutable().getAnnotation(FlinkTest.class).value();
    FlinkVersion version = (FlinkVersion) call.getArguments().get(0);
    Api api = (Api) call.getArguments().get(1);
    boolean passed = false;
    try {
      invocation.proceed();
      passed = true;
    } finally {
      new Outcome(feature, version, api, passed).record("tests");
    }
  }
}
