package io.carbyne.core.meta;

import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;

/**
 * One line of a table's history.
 *
 * @param operation the stored name. Conflict checks and the change feed depend on some of these
 *     names, in every release, so people are shown the {@link #statement} instead
 */
public record Commit(long version, Instant time, String operation, Map<String, String> details) {
  /** The detail that names the statement, where the operation does not. */
  public static final String STATEMENT = "statement";

  private static final Map<String, String> STATEMENTS_BY_OPERATION =
      Map.of(
          "LOAD",
          "LOAD DATA",
          "LOAD OVERWRITE",
          "LOAD DATA OVERWRITE",
          "TRUNCATE",
          "TRUNCATE TABLE");

  /** The kind of statement that made the commit, as its user wrote it. */
  public String statement() {
    return details.getOrDefault(
        STATEMENT, STATEMENTS_BY_OPERATION.getOrDefault(operation, operation));
  }

  /** The details other than the statement's name, in the order of their keys. */
  public Map<String, String> figures() {
    Map<String, String> figures = new TreeMap<>(details);
    figures.remove(STATEMENT);
    return figures;
  }
}
