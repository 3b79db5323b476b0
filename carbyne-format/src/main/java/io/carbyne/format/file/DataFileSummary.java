package io.carbyne.format.file;

import java.io.Serializable;
import java.util.List;

/**
 * What a planner needs to know of one data file.
 *
 * @param footerChecksum identifies the file's contents, since the footer holds every other checksum
 */
public record DataFileSummary(long length, int footerChecksum, List<BlockletSummary> blocklets)
    implements Serializable {
  public DataFileSummary {
    blocklets = List.copyOf(blocklets);
  }

  public int rowCount() {
    return blocklets.stream().mapToInt(BlockletSummary::rowCount).sum();
  }
}
