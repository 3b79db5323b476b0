package io.carbyne.core.meta;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table's indexes and pre-aggregates at one version, and their files. Both lists are oldest
 * first.
 */
public final class DerivedData {
  public static final DerivedData NONE = new DerivedData(List.of(), List.of());

  /**
   * A data file's position within a derived file.
   *
   * @param firstRow the rows of the sources before it
   */
  public record Place(DerivedFile file, int tag, long firstRow) {
    public DerivedFile.Source source() {
      return file.sources().get(tag);
    }
  }

  private record FileId(String segment, int file) {}

  private final List<DataMap> dataMaps;
  private final List<DerivedFile> files;
  private final Map<String, Map<FileId, Place>> places = new ConcurrentHashMap<>();

  /** Leaves out the files that belong to none of the definitions. */
  public DerivedData(List<DataMap> dataMaps, List<DerivedFile> files) {
    Set<String> ids = dataMaps.stream().map(DataMap::id).collect(Collectors.toSet());
    this.dataMaps = List.copyOf(dataMaps);
    this.files = files.stream().filter(file -> ids.contains(file.dataMapId())).toList();
  }

  public List<DataMap> dataMaps() {
    return dataMaps;
  }

  /** Finds the index or pre-aggregate with this name, in any letter case. */
  public Optional<DataMap> find(String name) {
    return dataMaps.stream().filter(dataMap -> dataMap.name().equalsIgnoreCase(name)).findFirst();
  }

  public List<DerivedFile> files() {
    return files;
  }

  public DataMap ownerOf(DerivedFile file) {
    return dataMaps.stream()
        .filter(dataMap -> dataMap.id().equals(file.dataMapId()))
        .findFirst()
        .orElseThrow();
  }

  public List<DerivedFile> filesOf(DataMap dataMap) {
    return files.stream().filter(file -> file.dataMapId().equals(dataMap.id())).toList();
  }

  /** The data file's place in the newest derived file that was made from it, which may be stale. */
  public @Nullable Place placeOf(DataMap dataMap, String segment, int file) {
    if (files.isEmpty()) {
      // All tables share NONE, which must not remember their data maps.
      return null;
    }
    return places
        .computeIfAbsent(dataMap.id(), id -> placesIn(filesOf(dataMap)))
        .get(new FileId(segment, file));
  }

  private static Map<FileId, Place> placesIn(List<DerivedFile> files) {
    Map<FileId, Place> places = new HashMap<>();
    for (DerivedFile file : files) {
      long firstRow = 0;
      for (int tag = 0; tag < file.sources().size(); tag++) {
        DerivedFile.Source source = file.sources().get(tag);
        places.put(new FileId(source.segment(), source.file()), new Place(file, tag, firstRow));
        firstRow += source.rows();
      }
    }
    return places;
  }

  public DerivedData with(DataMap added) {
    return new DerivedData(Stream.concat(dataMaps.stream(), Stream.of(added)).toList(), files);
  }

  public DerivedData without(DataMap dropped) {
    return new DerivedData(
        dataMaps.stream().filter(dataMap -> !dataMap.equals(dropped)).toList(), files);
  }

  public DerivedData withFiles(List<DerivedFile> added) {
    return added.isEmpty()
        ? this
        : new DerivedData(dataMaps, Stream.concat(files.stream(), added.stream()).toList());
  }

  public DerivedData withoutFiles(Set<DerivedFile> removed) {
    return removed.isEmpty()
        ? this
        : new DerivedData(
            dataMaps, files.stream().filter(file -> !removed.contains(file)).toList());
  }
}
