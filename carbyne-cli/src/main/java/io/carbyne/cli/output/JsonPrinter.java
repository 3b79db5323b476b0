package io.carbyne.cli.output;

import java.io.IOException;
import java.io.Writer;
import java.util.List;

/** Prints each row as a JSON object on its own line. */
record JsonPrinter(List<String> columns, Writer out) implements RowPrinter {
  @Override
  public void print(List<?> row) throws IOException {
    out.append(Json.of(new Entries(columns, row))).append('\n');
  }
}
