package dev.watermarkpolicy.cli;

import dev.watermarkpolicy.api.Json;
import java.io.PrintWriter;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The {@code -o} option. */
final class OutputOption {

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      converter = Format.class,
      description = "text or json. Default: text.")
  private String format = "text";

  boolean isJson() {
    return format.equals("json");
  }

  static void print(Object value, PrintWriter out) {
    out.println(Json.MAPPER.valueToTree(value).toPrettyString());
  }

  static final class Format implements ITypeConverter<String> {
    @Override
    public String convert(String text) {
      if (!text.equals("text") && !text.equals("json")) {
        throw new TypeConversionException("must be text or json");
      }
      return text;
    }
  }
}
