package io.carbyne.cli.race;

import java.util.List;

/**
 * The table layout that suits a workload. Each named column applies to whichever table has it.
 *
 * @param lookupColumns get bloom filters or indexes, where a contender has them
 * @param rowGroupBytes the size of a row group in the peers' Parquet files
 * @param pageRows the most rows in a page of those files
 */
public record Tuning(
    List<String> sortColumns, List<String> lookupColumns, int rowGroupBytes, int pageRows) {
  /** Parquet's defaults, which suit full scans. */
  public static final Tuning SCANS = new Tuning(List.of(), List.of(), 128 << 20, 20_000);

  public Tuning sortedBy(List<String> columns) {
    return new Tuning(columns, lookupColumns, rowGroupBytes, pageRows);
  }

  /** Gives each key of a row group ten bits or more. */
  public int bloomFilterBytes() {
    return rowGroupBytes / 16;
  }
}
