package io.carbyne.load;

import io.carbyne.load.source.FieldUsage;
import java.io.Serializable;

/**
 * What a load did not store as written: bad records, blank or title lines, and fields that match no
 * column.
 */
public record Rejects(long badRecords, long skippedLines, FieldUsage fields)
    implements Serializable {
  public static final Rejects NONE = new Rejects(0, 0, FieldUsage.NONE);

  public Rejects plus(Rejects other) {
    return new Rejects(
        badRecords + other.badRecords,
        skippedLines + other.skippedLines,
        fields.plus(other.fields));
  }
}
