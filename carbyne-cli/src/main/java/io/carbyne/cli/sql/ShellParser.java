package io.carbyne.cli.sql;

import java.util.List;
import org.jline.reader.CompletingParsedLine;
import org.jline.reader.EOFError;
import org.jline.reader.ParsedLine;
import org.jline.reader.Parser;

/** Tells JLine whether Enter ends the input, and which word Tab completes. */
final class ShellParser implements Parser {
  static boolean isExit(Statement statement) {
    return statement.sql().equalsIgnoreCase("exit") || statement.sql().equalsIgnoreCase("quit");
  }

  @Override
  public ParsedLine parse(String line, int cursor, ParseContext context) {
    if (context == ParseContext.ACCEPT_LINE && !isComplete(line)) {
      throw new EOFError(-1, -1, "The statement has no semicolon yet");
    }
    int start = cursor;
    while (start > 0 && StatementSplitter.isWordPart(line.charAt(start - 1))) {
      start--;
    }
    return new WordBeforeCursor(line, cursor, line.substring(start, cursor));
  }

  @Override
  public boolean isEscapeChar(char character) {
    return false;
  }

  private static boolean isComplete(String input) {
    return StatementSplitter.split(input).stream()
        .allMatch(statement -> statement.terminated() || isExit(statement));
  }

  private record WordBeforeCursor(String line, int cursor, String word)
      implements CompletingParsedLine {
    @Override
    public int wordCursor() {
      return word.length();
    }

    @Override
    public int wordIndex() {
      return 0;
    }

    @Override
    public List<String> words() {
      return List.of(word);
    }

    @Override
    public CharSequence escape(CharSequence candidate, boolean complete) {
      return candidate;
    }

    @Override
    public int rawWordCursor() {
      return word.length();
    }

    @Override
    public int rawWordLength() {
      return word.length();
    }
  }
}
