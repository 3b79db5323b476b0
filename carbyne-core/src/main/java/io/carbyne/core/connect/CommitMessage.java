package io.carbyne.core.connect;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import io.carbyne.core.manifest.Bitmaps;
import io.carbyne.core.manifest.ManifestPart;
import io.carbyne.core.proto.CommitMessageProto;
import io.carbyne.core.scan.RowSet;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * What one task wrote and deleted. An engine brings it to the coordinator with {@link #encode}, or
 * with Java's serialization, which carries the same bytes.
 */
public final class CommitMessage implements Serializable {
  private static final long serialVersionUID = 1;
  private static final String NAME = "a task's commit message";

  private final @Nullable ManifestPart files;
  private final RowSet deleted;
  private final Map<Integer, Long> updatedByFile;

  CommitMessage(@Nullable ManifestPart files, RowSet deleted, Map<Integer, Long> updatedByFile) {
    this.files = files;
    this.deleted = deleted;
    this.updatedByFile = updatedByFile;
  }

  public static CommitMessage decode(byte[] bytes) {
    CommitMessageProto proto = Messages.parse(CommitMessageProto.parser(), bytes, NAME);
    RowSet deleted = new RowSet();
    proto.getDeletedRowsMap().forEach((file, positions) -> deleted.add(file, toBitmap(positions)));
    return new CommitMessage(
        proto.hasFiles() ? ManifestPart.decode(proto.getFiles()) : null,
        deleted,
        proto.getUpdatedRowsMap());
  }

  public byte[] encode() {
    CommitMessageProto.Builder proto =
        CommitMessageProto.newBuilder().putAllUpdatedRows(updatedByFile);
    if (files != null) {
      proto.setFiles(files.encode());
    }
    // A writer deletes single rows, never whole files, so each file has its positions.
    deleted
        .files()
        .forEach(
            file ->
                proto.putDeletedRows(
                    file, Bitmaps.encode(requireNonNull(deleted.positionsIn(file)))));
    return proto.build().toByteArray();
  }

  private static RoaringBitmap toBitmap(ByteString bytes) {
    try {
      return Bitmaps.decode(bytes);
    } catch (RuntimeException e) {
      throw Messages.damaged(NAME, e);
    }
  }

  public long rowsWritten() {
    return files == null ? 0 : files.totals().rows();
  }

  RowSet deleted() {
    return deleted;
  }

  Map<Integer, Long> updatedByFile() {
    return updatedByFile;
  }

  static List<ManifestPart> filesOf(List<CommitMessage> messages) {
    return messages.stream().flatMap(message -> Stream.ofNullable(message.files)).toList();
  }

  private Object writeReplace() {
    return new Encoded(UnsafeByteOperations.unsafeWrap(encode()));
  }

  private record Encoded(ByteString bytes) implements Serializable {
    private Object readResolve() {
      return decode(bytes.toByteArray());
    }
  }
}
