package dev.watermarkpolicy.e2e;

import dev.watermarkpolicy.harness.Api;
import dev.watermarkpolicy.harness.FlinkVersion;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ArgumentsSource;

/**
 * A test of {@code (FlinkVersion, Api)} that runs on each version under test, and whose results
 * make a row of the table in {@code docs/flink-versions.md}.
 */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@ParameterizedTest(name = "{0} {1}", allowZeroInvocations = true)
@ArgumentsSource(FlinkTestCases.class)
@ExtendWith(FlinkTestCases.class)
@Tag("matrix")
@interface FlinkTest {
  /** What the row says. */
  String value();

  Api[] apis() default {Api.SOURCE, Api.ASSIGNER, Api.SQL, Api.SQL_ASSIGNER};

  /** The last version that has what is tested. */
  FlinkVersion until() default FlinkVersion.V2_3;
}
