package io.carbyne.core.meta;

import static java.util.stream.Collectors.joining;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Errors for names that users mistype. */
public final class Names {
  private static final int LONGEST_COMPARED = 200;
  private static final int MAX_TYPOS = 3;
  private static final int MAX_LISTED = 20;

  private Names() {}

  /**
   * Creates the error for an unknown name. It suggests the closest valid name or, if none is close
   * and there are few, lists them all.
   */
  public static CarbyneException unknown(String kind, String name, Collection<String> valid) {
    String typed = name.substring(0, Math.min(name.length(), LONGEST_COMPARED));
    String choices =
        valid.isEmpty() || valid.size() > MAX_LISTED
            ? ""
            : " Choose from " + valid.stream().sorted().collect(joining("', '", "'", "'")) + ".";
    String advice =
        closest(typed, valid).map(nearest -> " Did you mean '" + nearest + "'?").orElse(choices);
    return new CarbyneException(
        ErrorCode.INVALID_ARGUMENT, "There is no %s '%s'.%s".formatted(kind, typed, advice));
  }

  /**
   * Finds the candidate closest to a mistyped name, ignoring case. One typo is allowed for every
   * three characters of the longer name, and three at most.
   */
  public static Optional<String> closest(String name, Collection<String> candidates) {
    return candidates.stream()
        .filter(candidate -> isClose(name, candidate))
        .sorted()
        .min(Comparator.comparingInt(candidate -> distance(name, candidate)));
  }

  private static boolean isClose(String name, String candidate) {
    int longer = Math.max(name.length(), candidate.length());
    return longer <= LONGEST_COMPARED
        && distance(name, candidate) <= Math.min(MAX_TYPOS, longer / 3);
  }

  /** The constant that a user named, in any letter case. */
  public static <E extends Enum<E>> E parse(String kind, String name, Class<E> type) {
    List<E> constants = List.of(type.getEnumConstants());
    return constants.stream()
        .filter(constant -> constant.name().equalsIgnoreCase(name.strip()))
        .findFirst()
        .orElseThrow(() -> unknown(kind, name, constants.stream().map(Enum::name).toList()));
  }

  /**
   * The values of options or properties, of which none may be given twice.
   *
   * @param canonicalize returns a name's canonical form, or refuses the name
   */
  public static Map<String, String> valuesByName(
      String kind, List<Map.Entry<String, String>> given, UnaryOperator<String> canonicalize) {
    Map<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (Map.Entry<String, String> pair : given) {
      String name = canonicalize.apply(pair.getKey().strip());
      if (values.put(name, pair.getValue()) != null) {
        throw CarbyneException.invalid("The %s %s is given twice. Remove one.", kind, name);
      }
    }
    return values;
  }

  /** The valid name that a user meant, in any letter case. */
  public static String among(String kind, String name, Collection<String> valid) {
    return valid.stream()
        .filter(name::equalsIgnoreCase)
        .findAny()
        .orElseThrow(() -> unknown(kind, name, valid));
  }

  /** The edit distance between two names. Swapping two letters counts as one edit. */
  private static int distance(String left, String right) {
    String first = left.toLowerCase(Locale.ROOT);
    String second = right.toLowerCase(Locale.ROOT);
    int edits = LevenshteinDistance.getDefaultInstance().apply(first, second);
    boolean sameLetters =
        Arrays.equals(first.chars().sorted().toArray(), second.chars().sorted().toArray());
    return edits == 2 && sameLetters ? 1 : edits;
  }
}
