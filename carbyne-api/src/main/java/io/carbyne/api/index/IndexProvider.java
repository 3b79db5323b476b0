package io.carbyne.api.index;

import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A kind of index. It is found by {@link java.util.ServiceLoader} under its {@link #name}, or by
 * its class name, so it needs a public constructor with no arguments and must be on the class path
 * of every process that builds or searches it.
 *
 * <p>A provider only maps values to row numbers. Carbyne decides which rows each index file covers,
 * guards the file with checksums, caches it, subtracts deleted rows, and keeps it through every
 * change to the table.
 */
public interface IndexProvider {
  /** What users write after {@code USING} or {@code AS}, in any letter case. */
  String name();

  /**
   * The names of the properties that this kind of index accepts, in upper case. Any other property
   * is refused.
   */
  default Set<String> propertyNames() {
    return Set.of();
  }

  /** Whether its columns may be arrays and maps. */
  default boolean takesArraysAndMaps() {
    return false;
  }

  /**
   * The index of these columns. This is called often, and should be cheap.
   *
   * @param properties those that the user gave, with keys in upper case
   * @throws IllegalArgumentException with a message for the user, if they do not suit this kind
   */
  Index create(List<IndexColumn> columns, Map<String, String> properties);
}
