package io.carbyne.core.connect;

import com.google.protobuf.ByteString;
import io.carbyne.core.connect.task.Scratch;
import io.carbyne.core.log.DefinitionCodec;
import io.carbyne.core.meta.SortScope;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.proto.WriteHandleProto;
import io.carbyne.core.write.WritePlan;
import io.carbyne.format.file.SchemaCodec;
import io.carbyne.format.storage.Storage;
import java.io.Serializable;
import java.util.List;

/**
 * What the tasks of one write need to know. An engine sends it with {@link #encode}, or with Java's
 * serialization, which carries the same bytes together with the table's storage.
 */
public final class WriteHandle implements Serializable {
  private static final long serialVersionUID = 1;
  private static final String NAME = "a write handle";

  private final WritePlan plan;

  WriteHandle(WritePlan plan) {
    this.plan = plan;
  }

  /** The storage is the table's folder, as the process that runs the task reaches it. */
  public static WriteHandle decode(byte[] bytes, Storage table) {
    WriteHandleProto proto = Messages.parse(WriteHandleProto.parser(), bytes, NAME);
    TableDefinition definition =
        DefinitionCodec.decode(
            proto.getDefinition(), List.of(SchemaCodec.decode(proto.getSchema(), NAME)), NAME);
    return new WriteHandle(
        new WritePlan(
            table,
            proto.getFolder(),
            definition,
            proto.getOnePartition(),
            proto.getMarksUpdates()));
  }

  public byte[] encode() {
    return WriteHandleProto.newBuilder()
        .setFolder(plan.folder())
        .setSchema(SchemaCodec.encode(definition().schema()))
        .setDefinition(DefinitionCodec.encode(definition(), 0))
        .setOnePartition(plan.onePartition())
        .setMarksUpdates(plan.marksUpdates())
        .build()
        .toByteArray();
  }

  /** The table's folder. */
  public Storage storage() {
    return plan.storage();
  }

  /** The columns that the rows must have, and how this write partitions and sorts them. */
  public TableDefinition definition() {
    return plan.definition();
  }

  /**
   * Whether the engine should first shuffle the rows, by partition and bucket, or by range of the
   * sort or cluster columns.
   */
  public boolean needsShuffle() {
    return plan.mixesPartitions() || definition().sortScope() == SortScope.GLOBAL_SORT;
  }

  /** Opens the writer of one attempt of one task. */
  public TableWriter newWriter(Scratch scratch) {
    return new TableWriter(plan, scratch);
  }

  private Object writeReplace() {
    return new Encoded(ByteString.copyFrom(encode()), storage());
  }

  private record Encoded(ByteString bytes, Storage table) implements Serializable {
    private Object readResolve() {
      return decode(bytes.toByteArray(), table);
    }
  }
}
