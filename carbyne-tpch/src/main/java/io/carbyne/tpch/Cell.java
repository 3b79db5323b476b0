package io.carbyne.tpch;

import java.math.BigDecimal;
import java.util.Comparator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One value of an answer, as text and, if it is numeric, as a number. */
record Cell(String text, @Nullable BigDecimal number) implements Comparable<Cell> {
  private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?(E[-+]?\\d{1,3})?");
  private static final int MIN_DECIMAL_PLACES = 2;
  private static final Comparator<Cell> ORDER =
      Comparator.comparing(Cell::number, Comparator.nullsFirst(Comparator.naturalOrder()))
          .thenComparing(cell -> cell.number == null ? cell.text : "");

  static Cell of(@Nullable Object value) {
    // The published answers do not keep the spaces at the ends of a comment.
    String text = String.valueOf(value).strip();
    return new Cell(text, NUMBER.matcher(text).matches() ? new BigDecimal(text) : null);
  }

  boolean agreesWith(Cell other) {
    if (number == null || other.number == null) {
      return text.equals(other.text);
    }
    int places = Math.max(MIN_DECIMAL_PLACES, Math.min(number.scale(), other.number.scale()));
    BigDecimal halfOfLastPlace = BigDecimal.valueOf(5, places + 1);
    return number.subtract(other.number).abs().compareTo(halfOfLastPlace) <= 0;
  }

  @Override
  public int compareTo(Cell other) {
    return ORDER.compare(this, other);
  }

  @Override
  public String toString() {
    return text;
  }
}
