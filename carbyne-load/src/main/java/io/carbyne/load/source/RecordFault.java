package io.carbyne.load.source;

/**
 * Why a record is bad.
 *
 * @param appended what the parser has appended to the vectors for this record
 */
public record RecordFault(String reason, Appended appended) {
  public enum Appended {
    /** A complete row, with nulls for its bad cells. */
    FORCED_ROW,
    /** Nothing usable, since there is no telling which of its fields belongs to which column. */
    NOTHING,
    PART_OF_ROW
  }
}
