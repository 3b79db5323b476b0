package io.carbyne.core.testing;

import java.nio.file.Path;

/**
 * TPC-H's {@code lineitem} with no rows, which Spark creates beside {@link SharedTable}. It has a
 * deferred pre-aggregate for query 1, so another engine can show that it matches a definition that
 * Spark has translated.
 */
public final class PricingTable {
  public static final String NAME = "lineitem";
  public static final String PRE_AGGREGATE = "pricing";

  private PricingTable() {}

  public static Path folder() {
    return SharedTable.place().resolveSibling("shared-" + NAME);
  }
}
