package io.carbyne.core.txn;

import io.carbyne.core.datamap.Coverage;
import io.carbyne.core.datamap.DataMapKind;
import io.carbyne.core.derived.DataMapKinds;
import io.carbyne.core.derived.DerivedDataMaintainer;
import io.carbyne.core.derived.KeyIndex;
import io.carbyne.core.meta.DataMap;
import io.carbyne.core.meta.DataMapCoverage;
import io.carbyne.core.meta.DerivedData;
import io.carbyne.core.meta.DerivedFile;
import io.carbyne.core.meta.Names;
import io.carbyne.core.meta.PrimaryKey;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.type.Field;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Creates, rebuilds and drops a table's indexes and pre-aggregates. Each is one commit. */
public record DataMaps(Table table) {
  /** The number is limited, because every index and pre-aggregate adds work to every write. */
  public static final int MAX_PER_TABLE = 64;

  private static final int LONGEST_NAME = 128;

  /**
   * Adds an index or a pre-aggregate and, unless it is deferred, builds it.
   *
   * @param seen the snapshot whose columns the definition names
   */
  public void create(Snapshot seen, DataMap dataMap, boolean ifNotExists) {
    if (dataMap.name().isBlank() || dataMap.name().length() > LONGEST_NAME) {
      throw CarbyneException.invalid(
          "The name of an index or pre-aggregate must have 1 to %s characters.", LONGEST_NAME);
    }
    table.commit(
        "CREATE DATAMAP",
        DerivedDataMaintainer.Goal.COMPLETE,
        other -> other.equals(dataMap) && !dataMap.deferred(),
        draft -> {
          DerivedData derived = draft.derived();
          Optional<DataMap> namesake = derived.find(dataMap.name());
          if (namesake.isPresent() && ifNotExists) {
            return;
          } else if (namesake.isPresent()) {
            throw new CarbyneException(
                ErrorCode.ALREADY_EXISTS,
                "The table already has the %s. Drop it, or choose another name."
                    .formatted(namesake.get()));
          } else if (derived.dataMaps().size() >= MAX_PER_TABLE) {
            throw CarbyneException.pastLimit(
                "The limit is %s indexes and pre-aggregates on one table. Drop one, or give an index several columns.",
                MAX_PER_TABLE);
          }
          requireSameColumns(seen, draft.base(), dataMap);
          draft.derive(derived.with(dataMap));
          draft.note("name", dataMap.name());
        });
  }

  private void requireSameColumns(Snapshot seen, Snapshot base, DataMap dataMap) {
    Map<Integer, Field> then = seen.definition().schema().byId();
    Map<Integer, Field> now = base.definition().schema().byId();
    if (!seen.definition().id().equals(base.definition().id())
        || !dataMap.columnIds().stream()
            .allMatch(id -> Objects.equals(then.get(id), now.get(id)))) {
      throw new CarbyneException(
          ErrorCode.COMMIT_CONFLICT,
          "The columns of the table at %s changed while the %s was being created. Nothing changed; run it again."
              .formatted(table.storage().location(), dataMap));
    }
  }

  /**
   * Builds derived files for every data file that lacks one, and replaces damaged or outdated
   * derived files.
   */
  public void rebuild(String name) {
    Snapshot snapshot = table.snapshot();
    DataMap dataMap = require(snapshot.derived(), name);
    Set<DerivedFile> unusable = new HashSet<>(damagedFiles(snapshot, dataMap));
    unusable.addAll(table.reader().indexes().outdatedFiles(snapshot, dataMap));
    table.commit(
        "REBUILD DATAMAP",
        DerivedDataMaintainer.Goal.COMPLETE,
        other -> other.name().equalsIgnoreCase(name),
        draft -> {
          draft.note("name", require(draft.derived(), name).name());
          draft.derive(draft.derived().withoutFiles(unusable));
        });
  }

  /** Builds derived files for the data files that lack one, and checks none of the others. */
  public void complete(DataMap dataMap) {
    table.commit(
        "REBUILD DATAMAP",
        DerivedDataMaintainer.Goal.COMPLETE,
        other -> other.id().equals(dataMap.id()),
        draft -> draft.note("name", dataMap.name()));
  }

  private Set<DerivedFile> damagedFiles(Snapshot snapshot, DataMap dataMap) {
    List<DerivedFile> files = snapshot.derived().filesOf(dataMap);
    List<DataMapKind.Check> checks =
        files.stream()
            .map(file -> DataMapKinds.of(dataMap, table.reader()).check(snapshot, file))
            .toList();
    List<Boolean> sound = table.runChecks(checks);
    return IntStream.range(0, files.size())
        .filter(i -> !sound.get(i))
        .mapToObj(files::get)
        .collect(Collectors.toSet());
  }

  /** How much of a snapshot an index or a pre-aggregate covers. */
  public DataMapCoverage coverage(Snapshot snapshot, DataMap dataMap) {
    return new Coverage(snapshot, dataMap)
        .totals(table.reader().indexes().outdatedFiles(snapshot, dataMap));
  }

  /**
   * Drops an index or a pre-aggregate. Its files stay for older versions, until those are cleaned
   * up.
   */
  public void drop(String name, boolean ifExists) {
    table.commit(
        "DROP DATAMAP",
        draft -> {
          if (!ifExists || draft.derived().find(name).isPresent()) {
            DataMap dataMap = require(draft.derived(), name);
            if (KeyIndex.is(dataMap)) {
              throw CarbyneException.invalid(
                  "The %s belongs to the table's key, and goes with it. To remove both, unset the property %s.",
                  dataMap, PrimaryKey.COLUMNS);
            }
            draft.derive(draft.derived().without(dataMap));
            draft.note("name", dataMap.name());
          }
        });
  }

  /**
   * Rewrites the derived files that still hold something of a data file that has left the table.
   */
  public void purge() {
    table.commit("PURGE DATAMAPS", DerivedDataMaintainer.Goal.PURGE, dataMap -> true, draft -> {});
  }

  private static DataMap require(DerivedData derived, String name) {
    return derived
        .find(name)
        .orElseThrow(
            () ->
                Names.unknown(
                    "index or pre-aggregate",
                    name,
                    derived.dataMaps().stream().map(DataMap::name).toList()));
  }
}
