package io.carbyne.core.scan;

import io.carbyne.core.meta.SchemaMapping;
import io.carbyne.core.meta.Segment;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The rows that one segment gives to a scan.
 *
 * @param firstFile the number that its first file has in {@link RowAddresses}
 * @param chosen by file, where they are not the segment's live rows
 */
record SegmentRows(
    Segment segment,
    SchemaMapping mapping,
    int firstFile,
    @Nullable Map<Integer, RowChoice> chosen) {
  /** Which rows of a file the scan reads, or null if it reads none. */
  @Nullable RowChoice choiceIn(int file) {
    if (chosen != null) {
      return chosen.get(file);
    }
    return segment.hasFile(file) ? RowChoice.allBut(segment.deletesOf(file)) : null;
  }

  boolean areLiveRows() {
    return chosen == null;
  }
}
