package io.carbyne.api;

import static java.util.stream.Collectors.joining;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One row, or one struct. It stays valid after its scan has ended. Rows are equal if their columns
 * and values are, and binary values count by their bytes.
 */
public final class Row {
  private final List<Column> columns;
  private final @Nullable Object[] values;

  private Row(List<Column> columns, @Nullable Object[] values) {
    this.columns = columns;
    this.values = values;
  }

  /** A row of one value for each column. Their types are checked when it is written. */
  public static Row of(List<Column> columns, @Nullable Object... values) {
    if (values.length != columns.size()) {
      throw TableException.invalid(
          "A row of %s columns cannot have %s values.".formatted(columns.size(), values.length));
    }
    return new Row(List.copyOf(columns), values.clone());
  }

  public List<Column> columns() {
    return columns;
  }

  /**
   * The values in the columns' order, each null or of the class that its {@link ColumnType.Kind}
   * names.
   */
  public List<@Nullable Object> values() {
    return Collections.unmodifiableList(Arrays.asList(values));
  }

  /** The value at a position, counted from 0. */
  public @Nullable Object get(int position) {
    return values[position];
  }

  /** The value of the column of this name, in any letter case. */
  public @Nullable Object get(String column) {
    for (int i = 0; i < values.length; i++) {
      if (columns.get(i).name().equalsIgnoreCase(column)) {
        return values[i];
      }
    }
    throw TableException.invalid(
        "The row has no column '%s'. It has %s.".formatted(column, columns));
  }

  /** The value of the column of this name, cast to the given class. */
  public <T> @Nullable T get(String column, Class<T> type) {
    Object value = get(column);
    if (value != null && !type.isInstance(value)) {
      throw TableException.invalid(
          "Column %s holds a %s, and not a %s."
              .formatted(column, value.getClass().getSimpleName(), type.getSimpleName()));
    }
    return type.cast(value);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Row that
        && columns.equals(that.columns)
        && byContent(values()).equals(byContent(that.values()));
  }

  @Override
  public int hashCode() {
    return byContent(values()).hashCode();
  }

  /** Returns an object that compares by content, even if the value holds byte arrays. */
  private static Object byContent(@Nullable Object value) {
    if (value instanceof List<?> elements) {
      return elements.stream().map(Row::byContent).toList();
    } else if (value instanceof Map<?, ?> entries) {
      Map<Object, Object> map = new HashMap<>();
      entries.forEach((key, entry) -> map.put(byContent(key), byContent(entry)));
      return map;
    }
    return value instanceof byte[] bytes
        ? ByteBuffer.wrap(bytes)
        : value == null ? Void.class : value;
  }

  @Override
  public String toString() {
    return IntStream.range(0, values.length)
        .mapToObj(
            i ->
                columns.get(i).name()
                    + "="
                    + (values[i] instanceof byte[] bytes
                        ? HexFormat.of().formatHex(bytes)
                        : values[i]))
        .collect(joining(", ", "{", "}"));
  }
}
