package io.carbyne.core.scan;

import io.carbyne.core.meta.DataFile;
import io.carbyne.core.meta.Segment;
import io.carbyne.format.filter.Statistics;
import io.carbyne.format.type.Schema;
import java.util.List;

/** What a scan reads of one data file. */
public final class FileScanTask {
  private final TableScan scan;
  private final List<BlockletRange> ranges;
  private final BlockletRange first;

  FileScanTask(TableScan scan, List<BlockletRange> ranges) {
    this.scan = scan;
    this.ranges = ranges;
    this.first = ranges.get(0);
  }

  public Segment segment() {
    return first.view().segment;
  }

  public DataFile file() {
    return first.file();
  }

  /** The file's number in {@link RowAddresses}. */
  public int number() {
    return first.view().rows.firstFile() + file().number();
  }

  /** Whether statistics show that every row of the file passes the filter. */
  public boolean allPass() {
    return ranges.stream().allMatch(BlockletRange::allPass)
        && TableScan.rowCount(ranges) == file().rowCount();
  }

  /** Bounds of a column in the snapshot's type. They cover deleted rows too. */
  public Statistics statistics(int fieldId) {
    return ranges.stream()
        .map(range -> range.statistics(fieldId))
        .reduce(Statistics.EMPTY, Statistics::merge);
  }

  /** Returns a split that reads these rows in the file's order. */
  public RowSplit split(Schema projection) {
    return scan.split(projection, ranges);
  }

  List<BlockletRange> ranges() {
    return ranges;
  }
}
