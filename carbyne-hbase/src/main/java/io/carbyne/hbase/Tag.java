package io.carbyne.hbase;

import io.carbyne.hbase.expression.Lexer;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * Something that a user has or lacks: {@code car}, or {@code gender = 'm'}. Letter case matters. A
 * user can have several tags of one name.
 */
public record Tag(String name, @Nullable String value) implements Comparable<Tag> {
  /** The most characters in a name and its value together. */
  public static final int MAX_LENGTH = 1000;

  private static final Comparator<Tag> ORDER =
      Comparator.comparing(Tag::name)
          .thenComparing(Tag::value, Comparator.nullsFirst(Comparator.naturalOrder()));

  public Tag {
    int length = name.length() + (value == null ? 0 : value.length());
    if (length > MAX_LENGTH) {
      throw new TagStoreException(
          "A tag has %s characters, past the limit of %s. Shorten it."
              .formatted(length, MAX_LENGTH));
    }
    if (hasLoneSurrogate(name) || (value != null && hasLoneSurrogate(value))) {
      throw new TagStoreException("A tag holds half of a surrogate pair. Give it valid Unicode.");
    }
  }

  public static Tag of(String name) {
    return new Tag(name, null);
  }

  public static Tag of(String name, String value) {
    return new Tag(name, value);
  }

  private static boolean hasLoneSurrogate(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i))
          && Character.isBmpCodePoint(text.codePointAt(i++))) {
        return true;
      }
    }
    return false;
  }

  /** The characters in its name and value together. */
  public int length() {
    return name.length() + (value == null ? 0 : value.length());
  }

  @Override
  public int compareTo(Tag other) {
    return ORDER.compare(this, other);
  }

  /**
   * The tag as it is written in an expression, quoted so that its characters are never read as
   * syntax.
   */
  @Override
  public String toString() {
    String spelled = Lexer.isWord(name) ? name : Lexer.quote(name);
    return value == null ? spelled : spelled + " = " + Lexer.quote(value);
  }
}
