package io.carbyne.format.file;

import io.carbyne.format.filter.Statistics;
import java.io.Serializable;
import java.util.Map;

/**
 * What a planner needs to know of one blocklet.
 *
 * @param columns every field at any depth, by id
 */
public record BlockletSummary(int firstRow, int rowCount, Map<Integer, Column> columns)
    implements Serializable {
  public BlockletSummary {
    columns = Map.copyOf(columns);
  }

  /** The summary of one field's chunk, excluding the chunks of its child fields. */
  public record Column(Statistics statistics, long storedBytes) implements Serializable {}
}
