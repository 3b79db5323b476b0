package io.carbyne.cli.output;

import java.io.IOException;
import java.io.Writer;
import java.util.List;

/**
 * Prints CSV with a header, as LOAD DATA reads it: an empty field is null, and "" is the empty
 * string.
 */
final class CsvPrinter implements RowPrinter {
  private final Writer out;

  CsvPrinter(List<String> columns, Writer out) throws IOException {
    this.out = out;
    print(columns);
  }

  @Override
  public void print(List<?> row) throws IOException {
    for (int i = 0; i < row.size(); i++) {
      Object value = row.get(i);
      out.append(i == 0 ? "" : ",").append(value == null ? "" : field(Text.of(value)));
    }
    out.append('\n');
  }

  private static String field(String text) {
    boolean needsQuotes =
        text.isEmpty()
            || text.equals("\\N")
            || text.chars().anyMatch(c -> c == ',' || c == '"' || c == '\n' || c == '\r');
    return needsQuotes ? '"' + text.replace("\"", "\"\"") + '"' : text;
  }
}
