package io.carbyne.tpch;

import static java.util.stream.Collectors.joining;

import io.trino.tpch.TpchColumn;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;

/** One table of TPC-H, with the specification's names and types. */
public final class TpchTable {
  private final io.trino.tpch.TpchTable<?> source;

  TpchTable(io.trino.tpch.TpchTable<?> source) {
    this.source = source;
  }

  public String name() {
    return source.getTableName();
  }

  public List<String> columnNames() {
    return source.getColumns().stream().map(TpchColumn::getColumnName).toList();
  }

  /** The columns as CREATE TABLE lists them: {@code r_regionkey bigint, r_name string, ...}. */
  public String columnDdl() {
    return source.getColumns().stream()
        .map(column -> column.getColumnName() + " " + sqlType(column))
        .collect(joining(", "));
  }

  public Path csvFile(Path folder) {
    return folder.resolve(name() + ".csv");
  }

  /**
   * Generates the table on all cores as one CSV file with a header, and returns that file. The file
   * appears atomically, once it is complete. After the first call, the generator keeps 300 MB of
   * text on the heap.
   */
  public Path writeCsv(Path folder, double scale) {
    if (!(scale > 0) || Double.isInfinite(scale)) {
      throw new IllegalArgumentException(
          "The scale is %s. Give a positive number; 1 makes about 1 GB.".formatted(scale));
    }
    Path file = csvFile(folder);
    try {
      new CsvGenerator<>(source, scale).write(file);
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot write %s: %s".formatted(file, e), e);
    }
    return file;
  }

  @Override
  public String toString() {
    return name();
  }

  private static String sqlType(TpchColumn<?> column) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> "bigint";
      case INTEGER -> "int";
      case DOUBLE -> "decimal(15,2)";
      case DATE -> "date";
      case VARCHAR -> "string";
    };
  }
}
