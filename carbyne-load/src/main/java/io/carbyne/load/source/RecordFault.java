package io.carbyne.load.source;

/**
 * Why a record is bad.
 *
 * @param left what the vectors hold of it
 */
public record RecordFault(String reason, Left left) {
  public enum Left {
    /** A whole row, with nulls for its bad cells. */
    FORCED_ROW,
    /** Nothing usable, since there is no telling which of its fields belongs to which column. */
    NOTHING,
    PART_OF_ROW
  }
}
