package io.carbyne.tpch;

import static java.util.stream.Collectors.joining;

import io.trino.tpch.TpchColumn;
import java.util.List;
import java.util.function.Supplier;

/** One table of TPC-H, with the specification's names and types. */
public final class TpchTable implements CsvTable {
  private final io.trino.tpch.TpchTable<?> source;

  TpchTable(io.trino.tpch.TpchTable<?> source) {
    this.source = source;
  }

  @Override
  public String name() {
    return source.getTableName();
  }

  @Override
  public List<String> columnNames() {
    return source.getColumns().stream().map(TpchColumn::getColumnName).toList();
  }

  @Override
  public String columnDdl() {
    return source.getColumns().stream()
        .map(column -> column.getColumnName() + " " + sqlType(column))
        .collect(joining(", "));
  }

  /** After the first part, the generator keeps 300 MB of text on the heap. */
  @Override
  public List<Supplier<CharSequence>> parts(double scale) {
    return new CsvGenerator<>(source, scale).parts();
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
