package io.carbyne.cli.output;

import static java.util.stream.Collectors.joining;

import io.carbyne.cli.console.Printable;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jline.utils.WCWidth;
import org.jspecify.annotations.Nullable;

/**
 * Prints aligned columns. Widths are measured one batch of rows at a time, so a later batch can
 * widen a column.
 */
final class TablePrinter implements RowPrinter {
  private static final int BATCH_ROWS = 1000;

  /**
   * The widest that a column can be. A longer value overruns its column, so that one huge value
   * does not pad every row.
   */
  private static final int MAX_WIDTH = 120;

  private final Writer out;
  private final int[] widths;
  private final List<List<Cell>> held = new ArrayList<>();
  private @Nullable List<Cell> unprintedHeader;

  TablePrinter(List<String> columns, Writer out) {
    this.out = out;
    this.widths = new int[columns.size()];
    this.unprintedHeader = measure(columns);
  }

  @Override
  public void print(List<?> row) throws IOException {
    held.add(measure(row));
    if (held.size() == BATCH_ROWS) {
      finish();
    }
  }

  @Override
  public void finish() throws IOException {
    if (unprintedHeader != null) {
      write(unprintedHeader);
      out.write(Arrays.stream(widths).mapToObj("-"::repeat).collect(joining("-+-", "", "\n")));
      unprintedHeader = null;
    }
    for (List<Cell> row : held) {
      write(row);
    }
    held.clear();
  }

  private List<Cell> measure(List<?> row) {
    List<Cell> cells = row.stream().map(Cell::of).toList();
    for (int column = 0; column < widths.length; column++) {
      for (String line : cells.get(column).lines()) {
        widths[column] = Math.max(widths[column], Math.min(width(line), MAX_WIDTH));
      }
    }
    return cells;
  }

  private void write(List<Cell> row) throws IOException {
    int height = row.stream().mapToInt(cell -> cell.lines().size()).max().orElse(1);
    for (int line = 0; line < height; line++) {
      StringBuilder text = new StringBuilder();
      for (int column = 0; column < widths.length; column++) {
        text.append(column == 0 ? "" : " | ").append(row.get(column).pad(line, widths[column]));
      }
      out.append(text.toString().stripTrailing()).append('\n');
    }
  }

  private static int width(String line) {
    return line.codePoints().map(character -> Math.max(0, WCWidth.wcwidth(character))).sum();
  }

  private record Cell(List<String> lines, boolean alignsRight) {
    static Cell of(@Nullable Object value) {
      String text = value == null ? "NULL" : Printable.of(Text.of(value)).replace("\t", "\\t");
      return new Cell(List.of(text.split("\n", -1)), value instanceof Number);
    }

    String pad(int line, int columnWidth) {
      String text = line < lines.size() ? lines.get(line) : "";
      String padding = " ".repeat(Math.max(0, columnWidth - width(text)));
      return alignsRight ? padding + text : text + padding;
    }
  }
}
