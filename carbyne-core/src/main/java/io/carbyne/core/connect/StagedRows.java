package io.carbyne.core.connect;

import com.google.protobuf.UnsafeByteOperations;
import io.carbyne.core.key.KeyFile;
import io.carbyne.core.log.DefinitionCodec;
import io.carbyne.core.manifest.ManifestPart;
import io.carbyne.core.meta.Bucketing;
import io.carbyne.core.meta.MaintenanceSetting;
import io.carbyne.core.meta.PrimaryKey;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.proto.StagedBatchProto;
import io.carbyne.core.txn.NewRows;
import io.carbyne.format.file.SchemaCodec;
import java.util.List;
import java.util.stream.Stream;

/**
 * What the writers of a {@link StagedBatch} wrote.
 *
 * @param definition the table's, as all the writers knew it
 * @param isChangelog whether the rows are of a stream that updates and deletes, which only a table
 *     with the same primary key can take
 */
public record StagedRows(
    TableDefinition definition, boolean isChangelog, List<CommitMessage> messages) {
  private static final String NAME = "a staged batch";

  static StagedRows decode(StagedBatchProto.Written proto) {
    return new StagedRows(
        DefinitionCodec.decode(
            proto.getDefinition(), List.of(SchemaCodec.decode(proto.getSchema(), NAME)), NAME),
        proto.getIsChangelog(),
        proto.getMessagesList().stream()
            .map(bytes -> CommitMessage.decode(bytes.toByteArray()))
            .toList());
  }

  StagedBatchProto.Written encode() {
    StagedBatchProto.Written.Builder proto =
        StagedBatchProto.Written.newBuilder()
            .setSchema(SchemaCodec.encode(definition.schema()))
            .setDefinition(DefinitionCodec.encode(definition, 0))
            .setIsChangelog(isChangelog);
    messages.forEach(
        message -> proto.addMessages(UnsafeByteOperations.unsafeWrap(message.encode())));
    return proto.build();
  }

  List<ManifestPart> parts() {
    return CommitMessage.filesOf(messages);
  }

  /** The paths of the files of rows and of keys. */
  List<String> paths() {
    return Stream.concat(
            parts().stream().flatMap(part -> part.paths().stream()),
            KeyFile.of(parts()).stream().map(KeyFile::path))
        .toList();
  }

  /** Whether the files can join a table as they are. */
  boolean fit(TableDefinition current) {
    return NewRows.misfit(definition, current).isEmpty()
        && levelsOf(definition).equals(levelsOf(current))
        && bucketsOf(definition).equals(bucketsOf(current));
  }

  private static List<?> bucketsOf(TableDefinition table) {
    Bucketing buckets = table.bucketing();
    return buckets == null ? List.of() : List.of(buckets.columnIds(), buckets.count());
  }

  private static List<List<?>> levelsOf(TableDefinition table) {
    return table.partitioning().stream()
        .<List<?>>map(level -> List.of(level.column().id(), level.transform(), level.type()))
        .toList();
  }

  /** Whether the rows still mean in a table what they meant when they were written. */
  boolean canApplyTo(TableDefinition current) {
    return !isChangelog
        || current
            .primaryKey()
            .filter(key -> key.onDuplicate() == PrimaryKey.OnDuplicate.REPLACE)
            .filter(key -> key.hasColumnsOf(definition.primaryKey().orElseThrow()))
            .isPresent();
  }

  /**
   * The definition to commit the files with. It is the table that says how long deleted keys count.
   */
  TableDefinition definitionIn(TableDefinition current) {
    String retention = MaintenanceSetting.RETAIN_HOURS.name();
    return definition.withProperty(retention, current.properties().values().get(retention));
  }
}
