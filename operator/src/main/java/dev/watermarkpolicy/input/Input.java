package dev.watermarkpolicy.input;

import java.io.InputStream;
import java.util.List;
import java.util.stream.Collectors;

/** The policies and FlinkDeployments in what the user named, in order, and what was amiss there. */
public record Input(List<Resource> policies, List<Resource> deployments, List<Problem> problems) {

  /**
   * Reads files, folders and, for {@code -}, standard input.
   *
   * @param namespace of the resources that name none
   */
  public static Input read(List<String> arguments, InputStream stdin, String namespace) {
    var sorter = new Sorter();
    for (String argument : arguments.stream().distinct().toList()) {
      try {
        Source.named(argument, stdin).forEach(source -> read(source, namespace, sorter));
      } catch (Unreadable e) {
        sorter.report(e.in(argument));
      }
    }
    return sorter.finish(arguments.stream().map(Source::title).collect(Collectors.joining(", ")));
  }

  private static void read(Source source, String namespace, Sorter sorter) {
    try {
      for (Document document : Documents.of(source.name(), source.text(), sorter::report)) {
        sorter.add(new Resource(document, "", document.tree(), namespace));
      }
    } catch (Unreadable e) {
      sorter.report(e.in(source.name()));
    }
  }

  public static boolean isNamespace(String name) {
    return Metadata.NAMESPACE.matcher(name).matches();
  }
}
