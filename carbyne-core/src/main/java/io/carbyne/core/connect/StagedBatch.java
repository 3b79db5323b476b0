package io.carbyne.core.connect;

import io.carbyne.core.connect.task.SortSpace;
import io.carbyne.core.manifest.ManifestPart;
import io.carbyne.core.meta.Lease;
import io.carbyne.core.meta.SchemaMapping;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.meta.StreamMark;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.proto.StagedBatchProto;
import io.carbyne.core.stream.MicroBatch;
import io.carbyne.core.txn.Load;
import io.carbyne.core.txn.Transaction;
import io.carbyne.core.write.TaskWriter;
import io.carbyne.core.write.WritePlan;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.file.DataFileReader;
import io.carbyne.format.file.DataFileWriter;
import io.carbyne.format.storage.Storage;
import io.carbyne.format.type.Schema;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Uncommitted rows of a job that cannot produce them again. They are kept as data files in a folder
 * that clean-up ignores. The commit copies them, so it can run again whatever has happened to the
 * table meanwhile.
 *
 * @param folder the job's own, inside the table
 * @param files in that folder. Their fields have the table's ids, in any order
 * @param epoch its place in a stream, whose batches count from 0 and commit in that order. Null if
 *     it is all that the job has left to write: it is then a load, and the folder is its label
 */
public record StagedBatch(
    String tableId, String folder, List<String> files, StreamMark.@Nullable Epoch epoch) {

  /**
   * Names a staging folder, which is deleted when the table is dropped. The job's name has only
   * letters and digits.
   */
  public static String folderOf(String job, UUID unique) {
    return "_streams/staged_" + job + "-" + unique;
  }

  /** The name of one of a writer's files in the folder. */
  public static String fileName(String writer, long number) {
    return writer + "-" + number + DataFileWriter.SUFFIX;
  }

  public static StagedBatch decode(byte[] bytes) {
    StagedBatchProto proto = Messages.parse(StagedBatchProto.parser(), bytes, "a staged batch");
    StagedBatchProto.Epoch epoch = proto.getEpoch();
    return new StagedBatch(
        proto.getTableId(),
        proto.getFolder(),
        List.copyOf(proto.getFilesList()),
        proto.hasEpoch()
            ? new StreamMark.Epoch(epoch.getQueryId(), epoch.getNumber(), epoch.getInputChecksum())
            : null);
  }

  /** The form that an engine keeps in its checkpoints, which later releases can read. */
  public byte[] encode() {
    StagedBatchProto.Builder proto =
        StagedBatchProto.newBuilder().setTableId(tableId).setFolder(folder).addAllFiles(files);
    if (epoch != null) {
      proto.setEpoch(
          StagedBatchProto.Epoch.newBuilder()
              .setQueryId(epoch.queryId())
              .setNumber(epoch.number())
              .setInputChecksum(epoch.inputChecksum()));
    }
    return proto.build().toByteArray();
  }

  /** Adds the rows in one commit unless they are already committed, and deletes the files. */
  public void commit(TableHandle table, SortSpace space) {
    commit(table, space, base -> {});
  }

  /**
   * Commits as above, but first runs a precondition on the snapshot that a stream's batch would
   * follow. The precondition throws to prevent the commit.
   */
  public void commit(TableHandle table, SortSpace space, Consumer<Snapshot> precondition) {
    if (files.isEmpty()) {
      return;
    }
    try {
      Transaction.run(
          table.table(), table.snapshot(), transaction -> add(transaction, space, precondition));
    } catch (CarbyneException e) {
      // Another attempt of the job may have committed the batch meanwhile, and deleted the files.
      if (!wasCommitted(table.snapshot(), table.storage())) {
        throw e;
      }
    }
    files.forEach(table.storage().child(folder)::delete);
  }

  private boolean add(Transaction transaction, SortSpace space, Consumer<Snapshot> precondition) {
    if (wasCommitted(transaction.begin(), transaction.table().storage())) {
      return false;
    } else if (epoch == null) {
      Load load = new Load(transaction).labelled(folder);
      load.commit("INSERT", List.of(copy(load.plan(), space)));
    } else {
      MicroBatch batch = new MicroBatch(transaction, Lease.UNNAMED, epoch, Map.of());
      batch.commit(List.of(copy(batch.plan(), space)), precondition);
    }
    return true;
  }

  private boolean wasCommitted(Snapshot snapshot, Storage table) {
    if (!snapshot.definition().id().equals(tableId)) {
      throw refusal(table, "the table was replaced. Start the job anew, without its checkpoint");
    } else if (epoch == null) {
      return snapshot.labels().contains(folder);
    }
    StreamMark mark = snapshot.streams().get(Lease.keyOf(epoch.queryId()));
    StreamMark.Epoch last = mark == null ? null : mark.last();
    long due = last == null ? 0 : last.number() + 1;
    if (epoch.number() > due) {
      throw refusal(
          table,
          "the table lacks the job's earlier rows. If it is an old copy, start the job from a checkpoint as old");
    }
    return epoch.number() < due;
  }

  private ManifestPart copy(WritePlan plan, SortSpace space) {
    TableDefinition definition = plan.definition();
    Schema current = definition.schema();
    try (TaskWriter writer = plan.newWriter(space)) {
      for (String name : files) {
        try (DataFileReader file = open(plan.storage(), name)) {
          if (!SchemaMapping.fits(file.schema(), definition)) {
            throw refusal(
                plan.storage(),
                "the table's columns no longer hold them. Change the columns back, and resume the job");
          }
          SchemaMapping mapping =
              new SchemaMapping(file.schema(), current, definition.initialDefaults());
          file.scan(mapping.toStored(current))
              .forEach(batch -> writer.write(mapping.toCurrent(current, batch)));
        }
      }
      return writer.finish();
    }
  }

  private DataFileReader open(Storage table, String name) {
    try {
      return DataFileReader.open(table.child(folder).open(name));
    } catch (CarbyneException e) {
      if (e.code() != ErrorCode.NOT_FOUND) {
        throw e;
      }
      throw refusal(
          table,
          "their file %s is gone. Resume the job from its newest checkpoint, or start it anew"
              .formatted(name));
    }
  }

  private CarbyneException refusal(Storage table, String why) {
    return new CarbyneException(
        ErrorCode.COMMIT_CONFLICT,
        "The rows in %s/%s cannot be committed: %s.".formatted(table.location(), folder, why));
  }
}
