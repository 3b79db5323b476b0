package io.carbyne.core.datamap;

import io.carbyne.core.meta.DataFile;
import io.carbyne.core.meta.DeletionVector;
import io.carbyne.core.meta.Segment;

/** A live data file, to derive data from. */
public record SourceFile(Segment segment, DataFile file) {
  /** Uniquely identifies the file's deletion vector; empty if it has none. */
  static String deletesOf(Segment segment, int file) {
    DeletionVector vector = segment.deletesOf(file);
    return vector == null ? "" : vector.path() + "@" + vector.offset();
  }

  public int rows() {
    return file.rowCount();
  }
}
