package io.carbyne.load.source;

import io.carbyne.format.CarbyneException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * How the fields of some records matched a table's columns. A field of a struct is named by its
 * path, as in {@code address.town}.
 *
 * @param leftOut the fields that match no column; if there are many, only the first in alphabetical
 *     order
 * @param lacked the columns that were absent from every record of at least one file
 * @param had the columns that at least one record had, in formats whose records may omit columns
 */
public record FieldUsage(Set<String> leftOut, Set<String> lacked, Set<String> had)
    implements Serializable {
  private static final int MAX_LISTED = 20;
  private static final int MAX_NAME_LENGTH = 200;

  public static final FieldUsage NONE = leavingOut(List.of());

  public FieldUsage {
    // Keeping one more than is listed lets the note say that there are more.
    leftOut = Set.copyOf(leftOut.stream().sorted().limit(MAX_LISTED + 1).toList());
    lacked = Set.copyOf(lacked);
    had = Set.copyOf(had);
  }

  public static FieldUsage leavingOut(Collection<String> fields) {
    return new FieldUsage(Set.copyOf(fields), Set.of(), Set.of());
  }

  /** The error for a file that lacks a column, but has a field whose name is nearly the same. */
  public static CarbyneException misspelt(String file, String field, String column) {
    return CarbyneException.invalid("%s: %s", file, nearMiss(field, column));
  }

  /** The cause and the remedies that {@link #misspelt} reports. */
  public static String nearMiss(String field, String column) {
    return ("The column %s is missing, and the field %s, which nearly spells it, would be left out."
            + " Correct the name or, if the two are different things, list %s in IGNORE_FIELDS.")
        .formatted(column, field, field);
  }

  public FieldUsage plus(FieldUsage other) {
    return new FieldUsage(
        union(leftOut, other.leftOut), union(lacked, other.lacked), union(had, other.had));
  }

  /** The columns that no record of any file had, by name. */
  public List<String> neverFilled() {
    return lacked.stream().filter(column -> !had.contains(column)).sorted().toList();
  }

  /** Returns a note for the user on ignored fields and unfilled columns, if there are any. */
  public Optional<String> note() {
    List<String> sentences = new ArrayList<>();
    if (!leftOut.isEmpty()) {
      sentences.add("Left out, since no column takes them: %s.".formatted(list(leftOut)));
    }
    if (!neverFilled().isEmpty()) {
      sentences.add("Null, since no record had them: %s.".formatted(list(neverFilled())));
    }
    return sentences.isEmpty() ? Optional.empty() : Optional.of(String.join(" ", sentences));
  }

  private static String list(Collection<String> names) {
    return names.stream()
            .sorted()
            .limit(MAX_LISTED)
            .map(name -> name.substring(0, Math.min(name.length(), MAX_NAME_LENGTH)))
            .collect(Collectors.joining(", "))
        + (names.size() > MAX_LISTED ? " and more" : "");
  }

  private static Set<String> union(Set<String> some, Set<String> others) {
    return Stream.concat(some.stream(), others.stream()).collect(Collectors.toSet());
  }
}
