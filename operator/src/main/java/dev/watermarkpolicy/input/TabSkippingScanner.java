package dev.watermarkpolicy.input;

import java.util.List;
import java.util.function.Supplier;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.scanner.Scanner;
import org.yaml.snakeyaml.scanner.ScannerException;
import org.yaml.snakeyaml.scanner.ScannerImpl;
import org.yaml.snakeyaml.tokens.Token;

/** SnakeYAML refuses a tab after a colon or before a comment. YAML and kubectl allow both. */
final class TabSkippingScanner implements Scanner {
  private final List<String> lines;
  private final StreamReader reader;
  private final Scanner scanner;

  TabSkippingScanner(String text) {
    var options = new LoaderOptions();
    options.setCodePointLimit(Limits.FILE_BYTES);
    lines = text.lines().toList();
    reader = new StreamReader(text);
    scanner = new ScannerImpl(reader, options);
  }

  @Override
  public boolean checkToken(Token.ID... choices) {
    return skippingTabs(() -> scanner.checkToken(choices));
  }

  @Override
  public Token peekToken() {
    return skippingTabs(scanner::peekToken);
  }

  @Override
  public Token getToken() {
    return scanner.getToken();
  }

  @Override
  public void resetDocumentIndex() {
    scanner.resetDocumentIndex();
  }

  private <T> T skippingTabs(Supplier<T> scan) {
    while (true) {
      try {
        return scan.get();
      } catch (ScannerException e) {
        if (!e.getProblem().contains("(TAB)") || reader.peek() != '\t' || isIndentation()) {
          throw e;
        }
        while (reader.peek() == '\t' || reader.peek() == ' ') {
          reader.forward();
        }
      }
    }
  }

  private boolean isIndentation() {
    String line = lines.get(Math.min(reader.getLine(), lines.size() - 1));
    return line.chars().limit(reader.getColumn()).allMatch(Character::isWhitespace);
  }
}
