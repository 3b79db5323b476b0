package io.carbyne.core.log;

import io.carbyne.core.meta.DataMap;
import io.carbyne.core.meta.DerivedData;
import io.carbyne.core.meta.DerivedFile;
import io.carbyne.core.proto.DataMapProto;
import io.carbyne.core.proto.DerivedChangeProto;
import io.carbyne.core.proto.DerivedFileProto;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Converts changes to a table's derived data, to and from their stored form. */
final class DerivedCodec {
  private DerivedCodec() {}

  static DerivedChangeProto difference(DerivedData before, DerivedData after) {
    DerivedChangeProto.Builder change = DerivedChangeProto.newBuilder();
    missing(before.dataMaps(), after.dataMaps())
        .forEach(gone -> change.addDroppedDataMaps(gone.id()));
    missing(after.dataMaps(), before.dataMaps())
        .forEach(added -> change.addDataMaps(encode(added)));
    missing(before.files(), after.files()).forEach(gone -> change.addRemovedFiles(gone.path()));
    missing(after.files(), before.files()).forEach(added -> change.addFiles(encode(added)));
    return change.build();
  }

  private static <T> Stream<T> missing(List<T> all, List<T> from) {
    return all.stream().filter(Predicate.not(Set.copyOf(from)::contains));
  }

  static DerivedData apply(DerivedData before, DerivedChangeProto change) {
    Set<String> removed = Set.copyOf(change.getRemovedFilesList());
    return new DerivedData(
        Stream.concat(
                before.dataMaps().stream()
                    .filter(dataMap -> !change.getDroppedDataMapsList().contains(dataMap.id())),
                change.getDataMapsList().stream().map(DerivedCodec::decode))
            .toList(),
        Stream.concat(
                before.files().stream().filter(file -> !removed.contains(file.path())),
                change.getFilesList().stream().map(file -> Invariants.checked(decode(file))))
            .toList());
  }

  private static DataMapProto encode(DataMap dataMap) {
    return DataMapProto.newBuilder()
        .setId(dataMap.id())
        .setName(dataMap.name())
        .setKind(dataMap.kind())
        .addAllColumnIds(dataMap.columnIds())
        .putAllProperties(dataMap.properties())
        .setDeferred(dataMap.deferred())
        .setQuery(dataMap.query())
        .setSpecification(dataMap.specification())
        .build();
  }

  private static DataMap decode(DataMapProto proto) {
    return new DataMap(
        proto.getId(),
        proto.getName(),
        proto.getKind(),
        proto.getColumnIdsList(),
        proto.getPropertiesMap(),
        proto.getDeferred(),
        proto.getQuery(),
        proto.getSpecification());
  }

  private static DerivedFileProto encode(DerivedFile file) {
    DerivedFileProto.Builder proto =
        DerivedFileProto.newBuilder()
            .setPath(file.path())
            .setDataMapId(file.dataMapId())
            .setSchema(file.schema())
            .setLength(file.length())
            .setChecksum(file.checksum())
            .setEntryCount(file.entries());
    for (DerivedFile.Source source : file.sources()) {
      proto.addSources(
          DerivedFileProto.Source.newBuilder()
              .setSegment(source.segment())
              .setFile(source.file())
              .setRowCount(source.rows())
              .setDeletes(source.deletes()));
    }
    return proto.build();
  }

  private static DerivedFile decode(DerivedFileProto proto) {
    return new DerivedFile(
        proto.getPath(),
        proto.getDataMapId(),
        proto.getSchema(),
        proto.getLength(),
        proto.getChecksum(),
        proto.getEntryCount(),
        proto.getSourcesList().stream()
            .map(
                source ->
                    new DerivedFile.Source(
                        source.getSegment(),
                        source.getFile(),
                        source.getRowCount(),
                        source.getDeletes()))
            .toList());
  }
}
