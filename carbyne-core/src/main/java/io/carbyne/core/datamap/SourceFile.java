package io.carbyne.core.datamap;

import io.carbyne.core.meta.DataFile;
import io.carbyne.core.meta.DeletionVector;
import io.carbyne.core.meta.Segment;

/** A live data file, to derive data from. */
public record SourceFile(Segment segment, DataFile file) {
  /** Tells the file's deletion vector from any other; empty if it has none. */
  static String deletesOf(Segment segment, int file) {
    DeletionVector vector = segment.deletesOf(file);
    return vector == null ? "" : vector.path() + "@" + vector.offset();
  }

  public int rows() {
    return file.rowCount();
  }
}
