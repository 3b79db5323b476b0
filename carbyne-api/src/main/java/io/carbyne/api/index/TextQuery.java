package io.carbyne.api.index;

import java.io.Serializable;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A parsed text search. Implement {@code equals}: the same query parsed twice must be equal, and
 * equal queries must match the same rows.
 */
public interface TextQuery extends Serializable {
  /** The names of the columns that it reads, as written in the query. */
  List<String> columns();

  /**
   * A test of one row's values in those columns, for one thread. It is used for rows that no index
   * covers, and must agree with the index.
   */
  Predicate<List<@Nullable String>> newMatcher();
}
