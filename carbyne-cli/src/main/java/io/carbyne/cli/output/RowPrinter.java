package io.carbyne.cli.output;

import java.io.IOException;
import java.util.List;

interface RowPrinter {
  void print(List<?> row) throws IOException;

  /** Prints any rows that are still buffered. */
  default void finish() throws IOException {}
}
