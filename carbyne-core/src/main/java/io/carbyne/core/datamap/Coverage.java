package io.carbyne.core.datamap;

import io.carbyne.core.meta.DataMap;
import io.carbyne.core.meta.DataMapCoverage;
import io.carbyne.core.meta.DerivedData.Place;
import io.carbyne.core.meta.DerivedFile;
import io.carbyne.core.meta.Segment;
import io.carbyne.core.meta.Snapshot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the derived file that covers each data file of a snapshot. A derived file may hold entries
 * of data files that have gone or changed, so only the tags that are given here may be read.
 */
public final class Coverage {
  private final Snapshot snapshot;
  private final DataMap dataMap;

  private final Map<Integer, Boolean> fittingSchemas = new HashMap<>();

  public Coverage(Snapshot snapshot, DataMap dataMap) {
    this.snapshot = snapshot;
    this.dataMap = dataMap;
  }

  /** Null if the file is not covered, or is not part of the snapshot. */
  public @Nullable Place find(String segmentId, int file) {
    Segment segment = snapshot.liveSegment(segmentId);
    Place place = snapshot.derived().placeOf(dataMap, segmentId, file);
    return segment != null
            && place != null
            && segment.hasFile(file)
            && place.source().deletes().equals(deletesOf(segment, file))
            && fits(place.file().schema())
        ? place
        : null;
  }

  /**
   * Names the deletion vector that a derived file must have been built with. An index lists deleted
   * rows too, so it names none.
   */
  public String deletesOf(Segment segment, int file) {
    return dataMap.isIndex() ? "" : SourceFile.deletesOf(segment, file);
  }

  private boolean fits(int schema) {
    return fittingSchemas.computeIfAbsent(
        schema,
        number ->
            SchemaCompatibility.holds(
                dataMap, snapshot.schemas().get(number), snapshot.definition().schema()));
  }

  /** The source files that a derived file still covers. */
  public List<DerivedFile.Source> liveSources(DerivedFile file) {
    return file.sources().stream()
        .filter(
            source -> {
              Place place = find(source.segment(), source.file());
              return place != null && place.file().equals(file);
            })
        .toList();
  }

  public long liveRows(DerivedFile file) {
    return liveSources(file).stream().mapToLong(DerivedFile.Source::rows).sum();
  }

  /** Sums the coverage. An outdated file counts towards the size, but covers nothing. */
  public DataMapCoverage totals(Set<DerivedFile> outdated) {
    List<DerivedFile> files = snapshot.derived().filesOf(dataMap);
    List<DerivedFile> usable = new ArrayList<>(files);
    usable.removeAll(outdated);
    return new DataMapCoverage(
        usable.stream().mapToLong(file -> liveSources(file).size()).sum(),
        usable.stream().mapToLong(this::liveRows).sum(),
        files.size(),
        files.stream().mapToLong(DerivedFile::length).sum());
  }
}
