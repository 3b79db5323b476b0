package io.carbyne.cli.race;

import java.nio.file.Path;
import java.util.List;

/** One store's copy of one {@link Dataset}. */
public interface Contender {
  String name();

  Role role();

  /** The folder that holds the tables, and nothing else. */
  Path folder();

  /** Removes the tables, if there are any. */
  void drop();

  /** Creates the tables and fills them from CSV. */
  void load();

  /**
   * Makes unqualified table names refer to this contender's tables, which an earlier process may
   * have loaded.
   */
  void use();

  List<? extends List<?>> query(String sql);

  /** Takes the tables in use back to how they were loaded. */
  default void undoChanges() {
    throw new IllegalArgumentException(
        name() + " cannot take part in a race of changes. Leave it out of --contenders.");
  }

  /** How a contender's time counts. */
  enum Role {
    CARBYNE,
    /** Runs in the same Spark, so Carbyne is measured against it. */
    PEER,
    /** A different engine. It is shown for reference, and is left out of the ratio. */
    REFERENCE
  }
}
