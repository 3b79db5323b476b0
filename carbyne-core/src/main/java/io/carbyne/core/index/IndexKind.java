package io.carbyne.core.index;

import io.carbyne.api.index.Index;
import io.carbyne.api.index.IndexProvider;
import io.carbyne.api.index.OutdatedIndexException;
import io.carbyne.core.Table;
import io.carbyne.core.definition.SchemaMapping;
import io.carbyne.core.derived.DataMapKind;
import io.carbyne.core.derived.SourceFile;
import io.carbyne.core.log.DataMap;
import io.carbyne.core.log.DerivedFile;
import io.carbyne.core.log.Snapshot;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.file.ReadCache;
import io.carbyne.format.storage.Storage;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * An index as derived data. It numbers all its sources' rows in one run, deleted ones too, so a
 * delete never touches it.
 */
public record IndexKind(DataMap dataMap) implements DataMapKind {
  @Override
  public boolean followsDeletes() {
    return false;
  }

  /** It lasts as long as one of its columns does. */
  @Override
  public boolean survives(Schema before, Schema after) {
    return after.fields().stream().anyMatch(column -> dataMap.columnIds().contains(column.id()));
  }

  @Override
  public boolean fits(Schema builtUnder, Schema current) {
    Map<Integer, Field> then = builtUnder.byId();
    return current.fields().stream()
        .filter(column -> dataMap.columnIds().contains(column.id()))
        .allMatch(
            column -> {
              Field old = then.get(column.id());
              return old != null && IndexSpec.sameKeys(old.type(), column.type());
            });
  }

  @Override
  public Builder builder(Table table, Snapshot snapshot, List<SourceFile> sources) {
    IndexSpec spec = IndexSpec.of(snapshot, dataMap);
    Schema live =
        new Schema(
            spec.columns().stream()
                .filter(snapshot.definition().schema().fields()::contains)
                .toList());
    Map<Integer, SchemaMapping> mappings = new HashMap<>();
    List<FileRows.Part> parts =
        sources.stream()
            .map(
                source ->
                    FileRows.Part.of(
                        source.file(),
                        mappings.computeIfAbsent(source.segment().schema(), snapshot::mapping)))
            .toList();
    return (storage, path, space) ->
        build(spec, new FileRows(storage, spec.columns(), live, parts, space), storage, path);
  }

  private static Built build(IndexSpec spec, FileRows rows, Storage storage, String path) {
    try (rows;
        BlockOutput out = new BlockOutput(storage.create(path), path)) {
      spec.create(new Providers().get(spec.kind())).build(rows, out);
      return new Built(out.finish(), 0, rows.rowCount(), Set.of());
    } catch (CarbyneException e) {
      throw e;
    } catch (IOException | RuntimeException | LinkageError e) {
      throw new CarbyneException(
          ErrorCode.STORAGE_FAILURE, "its provider failed with " + e + ".", e);
    }
  }

  @Override
  public Check check(Snapshot snapshot, DerivedFile file) {
    IndexSpec spec = IndexSpec.of(snapshot, dataMap);
    String name = dataMap.name();
    return storage -> {
      BlockFile blocks = new BlockFile(storage, file, ReadCache.NONE);
      try {
        blocks.readAll();
        openIfKnown(spec, blocks);
      } catch (IOException | RuntimeException e) {
        throw new CarbyneException(ErrorCode.CORRUPT, Probe.unreadable(name, storage, file, e), e);
      }
    };
  }

  /** A tool that lacks the provider's jar can still check the bytes. */
  private static void openIfKnown(IndexSpec spec, BlockFile blocks) throws IOException {
    IndexProvider provider;
    try {
      provider = new Providers().get(spec.kind());
    } catch (CarbyneException absent) {
      return;
    }
    try {
      spec.create(provider).open(blocks);
    } catch (OutdatedIndexException ignored) {
      // Its bytes are what was written, so it is not damaged.
    }
  }

  @Override
  public Set<DerivedFile> outdatedFiles(Table table, Snapshot snapshot) {
    IndexSpec spec = IndexSpec.of(snapshot, dataMap);
    List<DerivedFile> files = snapshot.derived().filesOf(dataMap);
    List<Boolean> outdated =
        table.helpers().map(table.storage(), files, file -> isOutdated(table, spec, file));
    return IntStream.range(0, files.size())
        .filter(outdated::get)
        .mapToObj(files::get)
        .collect(Collectors.toSet());
  }

  private static boolean isOutdated(Table table, IndexSpec spec, DerivedFile file) {
    try {
      Index index = spec.create(table.providers().get(spec.kind()));
      table.lookupCache().reader(table.storage(), file, index);
      return false;
    } catch (IOException | RuntimeException | LinkageError e) {
      // Damage and a missing provider are reported by the search or the check that meets them.
      return e instanceof OutdatedIndexException;
    }
  }
}
