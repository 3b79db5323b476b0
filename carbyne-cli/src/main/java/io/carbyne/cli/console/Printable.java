package io.carbyne.cli.console;

/** Escapes control characters, so that stored text cannot send commands to the terminal. */
public final class Printable {
  private Printable() {}

  /** Escapes all control characters except line feeds and tabs. */
  public static String of(String text) {
    if (text.chars().noneMatch(Printable::needsEscape)) {
      return text;
    }
    StringBuilder printable = new StringBuilder();
    text.chars().forEach(c -> printable.append(needsEscape(c) ? "\\x%02x".formatted(c) : (char) c));
    return printable.toString();
  }

  private static boolean needsEscape(int character) {
    return Character.isISOControl(character) && character != '\n' && character != '\t';
  }
}
