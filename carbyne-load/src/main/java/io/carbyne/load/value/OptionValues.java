package io.carbyne.load.value;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.load.text.ByteFinder;
import io.carbyne.load.text.Excerpt;
import java.nio.charset.Charset;
import java.time.DateTimeException;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Parses and validates single options, from the text that the user typed. */
public final class OptionValues {
  private static final Pattern ESCAPE = Pattern.compile("\\\\(t|[0-3][0-7]{2}|u\\p{XDigit}{4})");

  private final Map<String, String> typed;

  public OptionValues(Map<String, String> typed) {
    this.typed = typed;
  }

  public boolean has(String name) {
    return typed.containsKey(name);
  }

  public String text(String name, String otherwise) {
    return typed.getOrDefault(name, otherwise);
  }

  public boolean flag(String name, boolean otherwise) {
    return switch (text(name, String.valueOf(otherwise)).strip().toLowerCase(Locale.ROOT)) {
      case "true" -> true;
      case "false" -> false;
      default -> throw refuse(name, "Use 'true' or 'false'.");
    };
  }

  /** The names in IGNORE_FIELDS, in lower case. */
  public Set<String> ignoredFields() {
    return Stream.of(text("IGNORE_FIELDS", "").split(",", 0))
        .map(name -> name.strip().toLowerCase(Locale.ROOT))
        .filter(name -> !name.isEmpty())
        .collect(Collectors.toUnmodifiableSet());
  }

  public String delimiter(String name, String otherwise) {
    String delimiter = characters(name, otherwise);
    if (delimiter.isEmpty() || delimiter.contains("\n") || delimiter.contains("\r")) {
      throw refuse(name, "Use one or more characters, and no line break.");
    }
    return delimiter;
  }

  /** One ASCII character, or {@link ByteFinder#NONE} for an empty value. */
  public int mark(String name, String otherwise) {
    String mark = characters(name, otherwise);
    if (mark.isEmpty()) {
      return ByteFinder.NONE;
    }
    char first = mark.charAt(0);
    if (mark.length() > 1 || first > Byte.MAX_VALUE || first == '\n' || first == '\r') {
      throw refuse(name, "Use one ASCII character that is not a line break, or '' for none.");
    }
    return first;
  }

  public Charset encoding(String name) {
    try {
      return Charset.forName(text(name, "UTF-8").strip());
    } catch (IllegalArgumentException e) {
      throw refuse(name, "Use an encoding that Java knows, such as 'GB18030' or 'windows-1252'.");
    }
  }

  /** A date or timestamp pattern, or null if the option is not given. */
  @Nullable String pattern(String name) {
    String pattern = typed.get(name);
    try {
      if (pattern != null) {
        new TimePattern(pattern).check();
      }
      return pattern;
    } catch (IllegalArgumentException | DateTimeException e) {
      throw refuse(name, e.getMessage() + ". Use a pattern such as 'dd/MM/yyyy HH:mm:ss'.");
    }
  }

  private String characters(String name, String otherwise) {
    return ESCAPE
        .matcher(text(name, otherwise))
        .replaceAll(
            match -> Matcher.quoteReplacement(Character.toString(unescape(match.group(1)))));
  }

  private static int unescape(String escape) {
    return switch (escape.charAt(0)) {
      case 't' -> '\t';
      case 'u' -> Integer.parseInt(escape.substring(1), 16);
      default -> Integer.parseInt(escape, 8);
    };
  }

  public CarbyneException refuse(String name, String remedy) {
    return new CarbyneException(
        ErrorCode.INVALID_ARGUMENT,
        "%s cannot be %s. %s".formatted(name, Excerpt.quoted(text(name, "")), remedy));
  }
}
