package io.carbyne.bench.tpcds;

import static java.util.stream.Collectors.joining;

import io.carbyne.tpch.CsvTable;
import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import io.trino.tpcds.column.Column;
import io.trino.tpcds.column.ColumnType;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** One table of TPC-DS, with the specification's names. */
record TpcdsTable(Table source) implements CsvTable {
  /** Keeps a part of the largest tables near 4 MB. */
  private static final int PARTS_PER_SCALE = 100;

  @Override
  public String name() {
    return source.getName();
  }

  @Override
  public List<String> columnNames() {
    return Arrays.stream(source.getColumns()).map(Column::getName).toList();
  }

  @Override
  public String columnDdl() {
    return Arrays.stream(source.getColumns())
        .map(column -> column.getName() + " " + sqlType(column.getType()))
        .collect(joining(", "));
  }

  @Override
  public List<Supplier<CharSequence>> parts(double scale) {
    int count = (int) Math.ceil(scale * PARTS_PER_SCALE);
    Session session =
        Session.getDefaultSession().withScale(scale).withTable(source).withParallelism(count);
    return IntStream.rangeClosed(1, count)
        .<Supplier<CharSequence>>mapToObj(part -> () -> generate(session.withChunkNumber(part)))
        .toList();
  }

  private CharSequence generate(Session part) {
    StringBuilder text = new StringBuilder();
    Column[] columns = source.getColumns();
    for (List<List<String>> rowAndItsChildren : Results.constructResults(source, part)) {
      List<String> row = rowAndItsChildren.get(0);
      for (Column column : columns) {
        text.append(CsvTable.field(Objects.toString(row.get(column.getPosition()), "")))
            .append(',');
      }
      text.setCharAt(text.length() - 1, '\n');
    }
    return text;
  }

  private static String sqlType(ColumnType type) {
    return switch (type.getBase()) {
      case IDENTIFIER -> "bigint";
      case INTEGER -> "int";
      case DATE -> "date";
      case DECIMAL ->
          "decimal(%s,%s)"
              .formatted(type.getPrecision().orElseThrow(), type.getScale().orElseThrow());
      case CHAR, VARCHAR, TIME -> "string";
    };
  }
}
