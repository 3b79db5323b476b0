package io.carbyne.core.index;

import io.carbyne.api.index.IndexProvider;
import io.carbyne.api.index.OutdatedIndexException;
import io.carbyne.core.datamap.DataMapKind;
import io.carbyne.core.datamap.SourceFile;
import io.carbyne.core.meta.DataMap;
import io.carbyne.core.meta.DerivedFile;
import io.carbyne.core.meta.SchemaMapping;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.file.ReadCache;
import io.carbyne.format.storage.Storage;
import io.carbyne.format.type.Schema;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * An index as derived data. It numbers all its sources' rows consecutively, deleted ones too, so a
 * delete never touches it.
 */
public record IndexKind(DataMap dataMap) implements DataMapKind {
  /** An index is kept as long as at least one of its columns remains. */
  @Override
  public boolean survives(Schema before, Schema after) {
    return after.fields().stream().anyMatch(column -> dataMap.columnIds().contains(column.id()));
  }

  @Override
  public Builder builder(Snapshot snapshot, List<SourceFile> sources) {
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
      spec.create(new IndexProviders().get(spec.kind())).build(rows, out);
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
        throw new CarbyneException(
            ErrorCode.CORRUPT, IndexQuery.unreadable(name, storage, file, e), e);
      }
    };
  }

  /** A tool that lacks the provider's jar can still check the bytes. */
  private static void openIfKnown(IndexSpec spec, BlockFile blocks) throws IOException {
    IndexProvider provider;
    try {
      provider = new IndexProviders().get(spec.kind());
    } catch (CarbyneException absent) {
      return;
    }
    try {
      spec.create(provider).open(blocks);
    } catch (OutdatedIndexException ignored) {
      // The file is outdated, but not damaged.
    }
  }
}
