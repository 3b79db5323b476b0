package io.carbyne.core.preaggregate;

import static java.util.Objects.requireNonNull;

import io.carbyne.core.aggregate.AggregateSplit;
import io.carbyne.core.datamap.Coverage;
import io.carbyne.core.exec.ColumnPaths;
import io.carbyne.core.expr.Aggregation;
import io.carbyne.core.meta.DataMap;
import io.carbyne.core.meta.DerivedData;
import io.carbyne.core.meta.DerivedFile;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.scan.FileScanTask;
import io.carbyne.core.scan.TableReader;
import io.carbyne.core.scan.TableScan;
import io.carbyne.format.file.DataFileReader;
import io.carbyne.format.file.WriteOptions;
import io.carbyne.format.filter.Filter;
import io.carbyne.format.storage.Storage;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * A pre-aggregate that can answer a query, and how far it covers the files that the scan reads.
 *
 * @param tags for each of the pre-aggregate's files, the tags of the data files to read
 */
record Candidate(
    DataMap dataMap,
    PreAggregate definition,
    Rollup rollup,
    Map<DerivedFile, List<Value>> tags,
    List<FileScanTask> uncovered) {
  /** Whole pages, and enough of them to be worth a task. */
  private static final int SPLIT_ROWS = 16 * WriteOptions.MAX_PAGE_ROWS;

  /** Opening a file costs about as much as reading this many rows. */
  private static final int ROWS_TO_OPEN = WriteOptions.MAX_PAGE_ROWS;

  /**
   * Matches a query with a pre-aggregate.
   *
   * @throws Rollup.Mismatch if it cannot answer
   */
  static Candidate of(DataMap dataMap, Snapshot snapshot, TableScan scan, Aggregation wanted) {
    PreAggregate definition = PreAggregate.of(dataMap, snapshot.definition().schema());
    Candidate found =
        new Candidate(
            dataMap,
            definition,
            Rollup.of(definition, snapshot, scan.filter(), wanted),
            new LinkedHashMap<>(),
            new ArrayList<>());
    Coverage coverage = new Coverage(snapshot, dataMap);
    for (FileScanTask file : scan.files()) {
      DerivedData.Place place = coverage.find(file.segment().id(), file.file().number());
      if (place == null) {
        found.uncovered.add(file);
      } else {
        found
            .tags
            .computeIfAbsent(place.file(), stored -> new ArrayList<>())
            .add(Value.of(place.tag()));
      }
    }
    if (found.tags.isEmpty() && !found.uncovered.isEmpty()) {
      throw new Rollup.Mismatch(
          "it covers none of the files; "
              + (dataMap.deferred()
                  ? "run REBUILD DATAMAP"
                  : "an expression of it may fail in them"));
    }
    return found;
  }

  int coveredFiles() {
    return tags.values().stream().mapToInt(List::size).sum();
  }

  /** About how many of its rows are to be read. */
  long storedRows() {
    return tags.entrySet().stream()
        .mapToLong(
            file ->
                (long)
                    Math.ceil(
                        (double) file.getKey().entries()
                            * file.getValue().size()
                            / file.getKey().sources().size()))
        .sum();
  }

  /** Opens each of the pre-aggregate's files to read, and applies a function to it. */
  <T> List<T> inEachFile(TableReader table, Function<DataFileReader, T> question) {
    Storage storage = table.storage();
    return storage.mapInParallel(
        List.copyOf(tags.keySet()),
        file -> {
          try (DataFileReader reader =
              DataFileReader.open(storage.open(file.path(), file.length()), file.checksum())) {
            return question.apply(reader);
          }
        });
  }

  List<AggregateSplit> splits(Storage storage) {
    List<List<StoredRows.Part>> groups = new ArrayList<>();
    long room = 0;
    for (DerivedFile file : tags.keySet()) {
      for (StoredRows.Part part :
          StoredRows.Part.of(file, filterOf(file)).cut(SPLIT_ROWS).toList()) {
        if (room < part.rows().size()) {
          groups.add(new ArrayList<>());
          room = SPLIT_ROWS;
        }
        groups.get(groups.size() - 1).add(part);
        room -= part.rows().size() + ROWS_TO_OPEN;
      }
    }
    Schema projection =
        new ColumnPaths(definition.aggregation().partials(), rollup.aggregation().columns())
            .projection();
    return groups.stream()
        .map(
            parts ->
                new AggregateSplit(
                    new StoredRows(dataMap.name(), storage, projection, parts),
                    rollup.aggregation(),
                    null))
        .toList();
  }

  private Filter filterOf(DerivedFile file) {
    return Filter.and(
        List.of(
            rollup.filter(), Filter.in(definition.tagId(), requireNonNull(tags.get(file)), false)));
  }
}
