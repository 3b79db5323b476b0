package io.carbyne.cli.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Cuts a script at the semicolons that lie outside quotes, comments and BEGIN ... END. */
final class StatementSplitter {
  private static final Pattern LONE_BACKSLASH = Pattern.compile("'\\\\'\\s*[,)]");
  private static final Pattern END_OF_CONTROL_FLOW =
      Pattern.compile("(?i)\\s+(IF|WHILE|LOOP|REPEAT|FOR)\\b");

  private final String script;
  private int position;
  private int line = 1;
  private int countedTo;

  private String firstWord = "";
  private String lastWord = "";
  private boolean inLoadOptions;
  private int openBlocks;

  private StatementSplitter(String script) {
    this.script = script;
  }

  static List<Statement> split(String script) {
    StatementSplitter splitter = new StatementSplitter(script);
    List<Statement> statements = new ArrayList<>();
    while (splitter.skipToStatement()) {
      statements.add(splitter.readStatement());
    }
    return statements;
  }

  private boolean skipToStatement() {
    while (position < script.length()) {
      if (at(";") || Character.isWhitespace(script.charAt(position))) {
        position++;
      } else if (!skipComment()) {
        return true;
      }
    }
    return false;
  }

  private Statement readStatement() {
    int start = position;
    line += (int) script.substring(countedTo, start).chars().filter(c -> c == '\n').count();
    countedTo = start;
    firstWord = "";
    lastWord = "";
    inLoadOptions = false;
    openBlocks = 0;
    while (position < script.length() && (openBlocks > 0 || !at(";"))) {
      if (!skipComment()) {
        skipToken();
      }
    }
    return new Statement(script.substring(start, position).strip(), line, at(";"));
  }

  private void skipToken() {
    char first = script.charAt(position);
    if (at("/*")) {
      // An unclosed comment stays in the statement, for Spark to report.
      position = script.length();
    } else if (inLoadOptions && at(LONE_BACKSLASH)) {
      position += "'\\'".length();
    } else if (first == '\'' || first == '"' || first == '`') {
      skipQuoted(/* hasEscapes= */ first != '`');
    } else if (isWordPart(first)) {
      readWord();
    } else {
      lastWord = Character.isWhitespace(first) ? lastWord : "";
      position++;
    }
  }

  private void readWord() {
    int start = position;
    while (position < script.length() && isWordPart(script.charAt(position))) {
      position++;
    }
    String word = script.substring(start, position).toUpperCase(Locale.ROOT);
    if (firstWord.isEmpty()) {
      firstWord = word;
    }
    if (word.equals("R") && (at("'") || at("\""))) {
      skipQuoted(/* hasEscapes= */ false);
    } else if (firstWord.equals("LOAD") && word.equals("OPTIONS")) {
      inLoadOptions = true;
    } else if (firstWord.equals("BEGIN")) {
      countBlocks(word);
    }
    lastWord = word;
  }

  private void countBlocks(String word) {
    if (word.equals("BEGIN") || (word.equals("CASE") && !lastWord.equals("END"))) {
      openBlocks++;
    } else if (word.equals("END") && !at(END_OF_CONTROL_FLOW)) {
      openBlocks--;
    }
  }

  private void skipQuoted(boolean hasEscapes) {
    char quote = script.charAt(position++);
    while (position < script.length() && script.charAt(position) != quote) {
      position += hasEscapes && at("\\") ? 2 : 1;
    }
    position = Math.min(position + 1, script.length());
  }

  private boolean skipComment() {
    if (at("--")) {
      int end = script.indexOf('\n', position);
      position = end < 0 ? script.length() : end;
      return true;
    }
    return at("/*") && skipBracketedComment();
  }

  /** Skips a bracketed comment. Such comments can nest in Spark's SQL. */
  private boolean skipBracketedComment() {
    int depth = 0;
    int end = position;
    while (end < script.length()) {
      int change = script.startsWith("/*", end) ? 1 : script.startsWith("*/", end) ? -1 : 0;
      depth += change;
      end += change == 0 ? 1 : 2;
      if (depth == 0) {
        position = end;
        return true;
      }
    }
    return false;
  }

  private boolean at(String text) {
    return script.startsWith(text, position);
  }

  private boolean at(Pattern pattern) {
    return pattern.matcher(script).region(position, script.length()).lookingAt();
  }

  static boolean isWordPart(char character) {
    return Character.isLetterOrDigit(character) || character == '_';
  }
}
