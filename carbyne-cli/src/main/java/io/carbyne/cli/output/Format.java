package io.carbyne.cli.output;

import java.io.IOException;
import java.io.Writer;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;

/** The output formats. Each holds only a bounded number of rows in memory. */
public enum Format {
  TABLE,
  CSV,
  JSON;

  /**
   * Prints and flushes rows, and returns their number. {@link Text} lists the types that values may
   * have.
   */
  public long print(List<String> columns, Iterator<? extends List<?>> rows, Writer out)
      throws IOException {
    RowPrinter printer =
        switch (this) {
          case TABLE -> new TablePrinter(columns, out);
          case CSV -> new CsvPrinter(columns, out);
          case JSON -> new JsonPrinter(columns, out);
        };
    long count = 0;
    try {
      while (rows.hasNext()) {
        printer.print(rows.next());
        count++;
      }
      printer.finish();
    } finally {
      out.flush();
    }
    return count;
  }

  /** Returns the name in lower case, as help and completion show it. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
