package io.carbyne.core.scan;

import static java.util.Objects.requireNonNull;

import io.carbyne.core.meta.Segment;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.format.file.DataFileReader;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Type;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Names each row of one snapshot by a long: its file's number among all the snapshot's files, and
 * then its position in the file.
 */
public final class RowAddresses {
  /** A hidden column that a scan can select to get each row's address. */
  public static final Field COLUMN =
      Field.of(DataFileReader.POSITION_ID, "__carbyne_row", Type.BIGINT).withNullable(false);

  private final Map<String, Integer> firstFiles;
  private final NavigableMap<Integer, Segment> byFirstFile = new TreeMap<>();

  public RowAddresses(Snapshot snapshot) {
    List<Segment> live = snapshot.liveSegments();
    firstFiles = firstFiles(snapshot, live);
    live.forEach(segment -> byFirstFile.put(firstFileOf(segment), segment));
  }

  /**
   * The number of the first file of each of some live segments, by id. Files are numbered from the
   * oldest segment on, so the segments after the last of these are not visited.
   */
  static Map<String, Integer> firstFiles(Snapshot snapshot, List<Segment> wanted) {
    Set<String> left =
        wanted.stream().map(Segment::id).collect(Collectors.toCollection(HashSet::new));
    Map<String, Integer> firstFiles = new HashMap<>();
    int next = 0;
    for (Iterator<Segment> all = snapshot.segments().values().iterator();
        !left.isEmpty() && all.hasNext(); ) {
      Segment segment = all.next();
      if (segment.isLive()) {
        if (left.remove(segment.id())) {
          firstFiles.put(segment.id(), next);
        }
        next = Math.addExact(next, segment.fileCount());
      }
    }
    return firstFiles;
  }

  public static long of(int file, int position) {
    return (long) file << Integer.SIZE | position;
  }

  public static int file(long address) {
    return (int) (address >>> Integer.SIZE);
  }

  public static int position(long address) {
    return (int) address;
  }

  public int firstFileOf(Segment segment) {
    return requireNonNull(firstFiles.get(segment.id()));
  }

  public Segment segmentOf(int file) {
    return requireNonNull(byFirstFile.floorEntry(file)).getValue();
  }
}
