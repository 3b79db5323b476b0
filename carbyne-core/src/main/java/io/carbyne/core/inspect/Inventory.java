package io.carbyne.core.inspect;

import io.carbyne.core.datamap.Coverage;
import io.carbyne.core.meta.DataFile;
import io.carbyne.core.meta.DataMap;
import io.carbyne.core.meta.DataMapCoverage;
import io.carbyne.core.meta.DeletionVector;
import io.carbyne.core.meta.DerivedData;
import io.carbyne.core.meta.DerivedFile;
import io.carbyne.core.meta.Partition;
import io.carbyne.core.meta.Segment;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.meta.TableDetail;
import io.carbyne.core.scan.TableReader;
import io.carbyne.core.txn.Partitions;
import io.carbyne.format.type.Field;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The data files of one version of a table, and which indexes and pre-aggregates cover them. One
 * thread may use it.
 */
public final class Inventory {
  private final TableReader table;
  private final Snapshot snapshot;
  private final Map<Integer, Field> fields;
  private final List<DataMap> dataMaps;
  private final Map<Integer, Function<DataFile, Partition>> partitionsBySchema = new HashMap<>();
  private final Map<String, Coverage> coverages = new HashMap<>();
  private final Map<String, Set<DerivedFile>> outdated = new HashMap<>();

  /** A data file that is part of the table. Its partition has the table's present types. */
  record LiveFile(Segment segment, DataFile file, Partition partition) {
    long deletedRows() {
      DeletionVector deleted = segment.deletesOf(file.number());
      return deleted == null ? 0 : deleted.rows();
    }
  }

  public Inventory(TableReader table, Snapshot snapshot) {
    this.table = table;
    this.snapshot = snapshot;
    this.fields = snapshot.definition().schema().byId();
    this.dataMaps =
        snapshot.derived().dataMaps().stream().sorted(Comparator.comparing(DataMap::name)).toList();
  }

  TableReader reader() {
    return table;
  }

  Snapshot snapshot() {
    return snapshot;
  }

  /** The files of some segments. Manifests are read several at a time, as they are needed. */
  Iterator<LiveFile> filesOf(List<Segment> segments) {
    return new GroupedReads<>(
        segments.iterator(),
        group -> {
          List<List<DataFile>> listed =
              table.storage().mapInParallel(group, table.files()::liveFiles);
          List<LiveFile> files = new ArrayList<>();
          for (int i = 0; i < group.size(); i++) {
            Segment segment = group.get(i);
            Function<DataFile, Partition> partitionOf =
                partitionsBySchema.computeIfAbsent(
                    segment.schema(), schema -> Partitions.partitionOf(snapshot, schema));
            listed
                .get(i)
                .forEach(file -> files.add(new LiveFile(segment, file, partitionOf.apply(file))));
          }
          return files;
        });
  }

  /** The names of the columns with these ids, without any that has been dropped. */
  List<String> columnNames(List<Integer> ids) {
    return ids.stream().map(fields::get).filter(Objects::nonNull).map(Field::name).toList();
  }

  /** The indexes and pre-aggregates, in the order of their names. */
  List<DataMap> dataMaps() {
    return dataMaps;
  }

  /**
   * The stored rows of a file, if a query can use an index or a pre-aggregate for it, and otherwise
   * 0.
   */
  long coveredRows(DataMap dataMap, Segment segment, int file) {
    DerivedData.Place place = coverage(dataMap).find(segment.id(), file);
    return place == null || outdated(dataMap).contains(place.file()) ? 0 : place.source().rows();
  }

  DataMapCoverage totals(DataMap dataMap) {
    return coverage(dataMap).totals(outdated(dataMap));
  }

  /** The share of the table's stored rows that an index or a pre-aggregate covers. */
  public double coveredShare(DataMap dataMap) {
    return share(totals(dataMap).rows(), storedRows());
  }

  /** For each index and pre-aggregate by name, the share of some stored rows that it covers. */
  Map<String, Double> shares(ToLongFunction<DataMap> coveredRows, long storedRows) {
    Map<String, Double> shares = new TreeMap<>();
    dataMaps.forEach(
        dataMap -> shares.put(dataMap.name(), share(coveredRows.applyAsLong(dataMap), storedRows)));
    return shares;
  }

  /** Where there are no rows, none is left uncovered. */
  private static double share(long coveredRows, long storedRows) {
    return storedRows == 0 ? 1 : (double) coveredRows / storedRows;
  }

  /** The rows in the table's files, deleted ones too. */
  private long storedRows() {
    return sum(segment -> segment.live().rows());
  }

  private long sum(ToLongFunction<Segment> figure) {
    return snapshot.segments().values().stream().filter(Segment::isLive).mapToLong(figure).sum();
  }

  /** The totals of the whole table. */
  public TableDetail detail() {
    Set<Partition> partitions = new HashSet<>();
    if (!snapshot.definition().partitioning().isEmpty()) {
      filesOf(snapshot.liveSegments()).forEachRemaining(file -> partitions.add(file.partition()));
    }
    long rows = sum(Segment::rowCount);
    return new TableDetail(
        rows,
        storedRows() - rows,
        sum(segment -> segment.live().bytes()),
        sum(segment -> segment.live().files()),
        sum(segment -> 1),
        partitions.size(),
        snapshot.derived().files().stream().mapToLong(DerivedFile::length).sum(),
        shares(dataMap -> totals(dataMap).rows(), storedRows()));
  }

  /**
   * For each segment's id, the values of the partitions that it has files in. A segment with none
   * is left out.
   */
  public Map<String, List<Map<String, @Nullable String>>> partitionsOf(List<Segment> segments) {
    TableDefinition definition = snapshot.definition();
    if (definition.partitioning().isEmpty()) {
      return Map.of();
    }
    // A segment of a table that this one replaced has other columns, and so other partitions.
    int firstLevel = definition.partitioning().get(0).column().id();
    List<Segment> listed =
        segments.stream()
            .filter(
                segment ->
                    !segment.isCleaned()
                        && snapshot.schemas().get(segment.schema()).byId().containsKey(firstLevel))
            .toList();
    Map<String, Set<Partition>> found = new HashMap<>();
    filesOf(listed)
        .forEachRemaining(
            file ->
                found
                    .computeIfAbsent(file.segment().id(), id -> new TreeSet<>())
                    .add(file.partition()));
    Map<String, List<Map<String, @Nullable String>>> values = new HashMap<>();
    found.forEach(
        (id, partitions) ->
            values.put(
                id,
                partitions.stream()
                    .map(partition -> PartitionText.values(definition, partition))
                    .toList()));
    return values;
  }

  private Coverage coverage(DataMap dataMap) {
    return coverages.computeIfAbsent(dataMap.id(), id -> new Coverage(snapshot, dataMap));
  }

  private Set<DerivedFile> outdated(DataMap dataMap) {
    return outdated.computeIfAbsent(
        dataMap.id(), id -> table.indexes().outdatedFiles(snapshot, dataMap));
  }
}
