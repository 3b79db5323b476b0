package io.carbyne.spark.differential;

/** A query, its kind for the tally, and what of its result is settled. */
record Query(String kind, String sql, Settled settled) {
  enum Settled {
    /** The rows bit for bit, in any order. */
    ROWS,
    /** The rows in any order, where either zero may stand for a group. */
    GROUPS,
    /** The rows in order, where zeros of either sign tie. */
    ORDER,
    /** The rows in any order, or an arithmetic error that no plan can avoid. */
    ROWS_OR_ERROR
  }
}
