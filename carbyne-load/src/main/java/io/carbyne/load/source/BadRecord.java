package io.carbyne.load.source;

import java.util.List;

/**
 * A row that does not fit the table.
 *
 * @param line where the row starts, counted from 1
 * @param cells all of the row's cells, in the file's order
 */
public record BadRecord(String file, long line, List<String> cells, String reason) {
  public BadRecord {
    cells = List.copyOf(cells);
  }
}
