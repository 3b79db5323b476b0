package io.carbyne.tpch;

import io.trino.tpch.GenerateUtils;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Generates the parts of a table of TPC-H as lines of CSV. */
final class CsvGenerator<E extends TpchEntity> {
  /** Keeps a part of lineitem, the largest table, near 4 MB. */
  private static final int PARTS_PER_SCALE = 200;

  private final TpchTable<E> table;
  private final double scale;
  private final int partCount;

  CsvGenerator(TpchTable<E> table, double scale) {
    this.table = table;
    this.scale = scale;
    this.partCount = (int) Math.ceil(scale * PARTS_PER_SCALE);
  }

  List<Supplier<CharSequence>> parts() {
    return IntStream.rangeClosed(1, partCount)
        .<Supplier<CharSequence>>mapToObj(part -> () -> generate(part))
        .toList();
  }

  private CharSequence generate(int part) {
    StringBuilder text = new StringBuilder();
    for (E row : table.createGenerator(scale, part, partCount)) {
      for (TpchColumn<E> column : table.getColumns()) {
        text.append(field(column, row)).append(',');
      }
      text.setCharAt(text.length() - 1, '\n');
    }
    return text;
  }

  private String field(TpchColumn<E> column, E row) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> Long.toString(column.getIdentifier(row));
      case INTEGER -> Integer.toString(column.getInteger(row));
      case DOUBLE -> BigDecimal.valueOf(Math.round(column.getDouble(row) * 100), 2).toString();
      case DATE -> GenerateUtils.formatDate(column.getDate(row));
      case VARCHAR -> CsvTable.field(column.getString(row));
    };
  }
}
