package io.carbyne.core.meta;

import io.carbyne.format.file.RowRange;
import java.util.List;

/**
 * One data file of a segment.
 *
 * @param number its place in the segment's manifest, from 0
 * @param path relative to the table
 * @param partition in the types of the segment's schema, and followed by the file's bucket if the
 *     table has buckets
 */
public record DataFile(
    int number,
    String path,
    long length,
    int footerChecksum,
    Partition partition,
    List<Blocklet> blocklets) {

  /** Some rows of the file, and the row of the manifest that describes them. */
  public record Blocklet(int manifestRow, RowRange rows) {}

  public int rowCount() {
    return blocklets.get(blocklets.size() - 1).rows().to();
  }
}
