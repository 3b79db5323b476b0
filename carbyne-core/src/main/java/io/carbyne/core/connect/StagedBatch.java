package io.carbyne.core.connect;

import static java.util.Objects.requireNonNull;

import io.carbyne.core.connect.task.SortSpace;
import io.carbyne.core.log.TableFolder;
import io.carbyne.core.maintain.StagingFolder;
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
import io.carbyne.core.write.WritePlan;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.storage.Storage;
import io.carbyne.format.type.Schema;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Uncommitted rows of a job that cannot produce them again. They are kept in a {@link
 * StagingFolder}, where clean-up leaves them until they are committed. The commit names the files
 * where they are. If the table has changed so that it cannot take them, the commit copies their
 * rows.
 *
 * @param folder the job's own, inside the table
 * @param files in that folder: the subfolder of each of the written messages, or else plain files
 *     of rows, whose fields have the table's ids in any order
 * @param epoch its place in a stream, whose batches count from 0 and commit in that order. Null if
 *     it is all that the job has left to write: it is then a load, and the folder is its label
 * @param written null if the files are plain, as in the checkpoints of release 0.1.0
 */
public record StagedBatch(
    String tableId,
    String folder,
    List<String> files,
    StreamMark.@Nullable Epoch epoch,
    @Nullable StagedRows written) {

  /** A batch of plain files. */
  public StagedBatch(
      String tableId, String folder, List<String> files, StreamMark.@Nullable Epoch epoch) {
    this(tableId, folder, files, epoch, null);
  }

  /**
   * Names a staging folder, which is deleted when the table is dropped. The job's name has only
   * letters and digits.
   */
  public static String folderOf(String job, UUID unique) {
    return TableFolder.stagingFolder(job, unique);
  }

  /**
   * Names a subfolder of a staging folder.
   *
   * @param version one that was the table's newest after the writer's definition was read. Clean-up
   *     relies on that, and looks at the subfolder once its horizon has passed the version
   */
  public static String subfolderOf(long version, String unique) {
    return StagingFolder.nameOf(version, unique);
  }

  /**
   * Opens the writer of a new subfolder. Rows for a table with a primary key must be given to it in
   * order.
   */
  public static TableWriter newWriter(
      Storage table, TableDefinition definition, String folder, String subfolder, SortSpace space) {
    String path = new StagingFolder(table, folder).pathOf(subfolder);
    return new TableWriter(new WritePlan(table, path, definition, false), () -> space);
  }

  /**
   * The names in a staging folder that no commit has begun to take. Those from below a version may
   * be left out.
   */
  public static List<String> uncommittedIn(Storage table, String folder, long version) {
    return new StagingFolder(table, folder).unclaimedFrom(version);
  }

  /** Deletes some of those names, except any that a commit has begun to take since. */
  public static void abandon(Storage table, String folder, List<String> names) {
    new StagingFolder(table, folder).abandon(names);
  }

  /** Deletes a staging folder if it holds no file. */
  public static void deleteIfEmpty(Storage table, String folder) {
    new StagingFolder(table, folder).deleteEmptyBelow(Long.MAX_VALUE);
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
            : null,
        proto.hasWritten() ? StagedRows.decode(proto.getWritten()) : null);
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
    if (written != null) {
      proto.setWritten(written.encode());
    }
    return proto.build().toByteArray();
  }

  /**
   * Adds the rows in one commit unless they are already committed, and deletes the files that no
   * commit has named.
   */
  public void commit(TableHandle table, SortSpace space) {
    commit(table, space, base -> {});
  }

  /**
   * Commits as above, but first runs a precondition on the snapshot that a stream's batch would
   * follow. The precondition throws to prevent the commit.
   *
   * @return whether the commit has left work for {@link TableMaintenance#afterMicroBatch}
   */
  public boolean commit(TableHandle table, SortSpace space, Consumer<Snapshot> precondition) {
    if (files.isEmpty()) {
      return false;
    }
    boolean isMaintenanceDue = false;
    try {
      isMaintenanceDue =
          Transaction.run(
              table.table(),
              table.snapshot(),
              transaction ->
                  add(transaction, space, precondition)
                      && table
                          .maintenance()
                          .isDueAfterMicroBatch(transaction.begin(), transaction.end()));
    } catch (CarbyneException e) {
      // Another attempt of the job may have committed the batch meanwhile, and deleted files of it.
      if (!wasCommitted(table.snapshot(), table.storage())) {
        throw e;
      }
    }
    abandon(table.storage(), folder, files);
    return isMaintenanceDue;
  }

  private boolean add(Transaction transaction, SortSpace space, Consumer<Snapshot> precondition) {
    Storage table = transaction.table().storage();
    if (wasCommitted(transaction.begin(), table)) {
      return false;
    }
    TableDefinition current = transaction.definition();
    TableDefinition definition;
    Function<WritePlan, List<ManifestPart>> parts;
    if (written != null && written.fit(current)) {
      claim(table, written);
      definition = written.definitionIn(current);
      parts = plan -> requireNonNull(written).parts();
    } else {
      definition = current;
      parts = plan -> List.of(copy(plan, space));
    }
    if (epoch == null) {
      Load load = new Load(transaction).writtenFor(definition).labelled(folder);
      load.commit("INSERT", parts.apply(load.plan()));
    } else {
      MicroBatch batch = new MicroBatch(transaction, Lease.UNNAMED, epoch, Map.of(), definition);
      batch.commit(parts.apply(batch.plan()), precondition);
    }
    return true;
  }

  private boolean wasCommitted(Snapshot snapshot, Storage table) {
    if (!snapshot.definition().id().equals(tableId)) {
      throw refusal(table, "the table was replaced. Start the job anew, without its checkpoint");
    } else if (epoch == null) {
      return snapshot.labels().contains(folder);
    }
    long due = StagingFolder.nextBatch(epoch.queryId(), snapshot);
    if (epoch.number() > due) {
      throw refusal(
          table,
          "the table lacks the job's earlier rows. If it is an old copy, start the job from a checkpoint as old");
    }
    return epoch.number() < due;
  }

  /** Makes sure that the files exist, and that nothing deletes them before they are committed. */
  private void claim(Storage table, StagedRows rows) {
    StagingFolder staging = new StagingFolder(table, folder);
    requireEach(table, files, name -> staging.claim(name, tableId, epoch));
    requireEach(table, rows.paths(), path -> exists(table, path));
  }

  private static boolean exists(Storage table, String path) {
    if (table.exists(path)) {
      return true;
    }
    // Another machine wrote the file.
    table.refresh(path.substring(0, path.lastIndexOf('/') + 1));
    return table.exists(path);
  }

  private void requireEach(Storage table, List<String> names, Predicate<String> isThere) {
    List<Boolean> found =
        table.inParallel(
            names.stream().<Supplier<Boolean>>map(name -> () -> isThere.test(name)).toList());
    if (found.contains(false)) {
      String name = names.get(found.indexOf(false));
      throw refusal(
          table,
          "their file %s is gone. Resume the job from its newest checkpoint, or start it anew"
              .formatted(name.substring(name.lastIndexOf('/') + 1)));
    }
  }

  private ManifestPart copy(WritePlan plan, SortSpace space) {
    Storage table = plan.storage();
    List<String> paths =
        written != null
            ? written.paths()
            : files.stream().map(new StagingFolder(table, folder)::pathOf).toList();
    requireEach(table, paths, path -> exists(table, path));
    try (StagedCopy copy = new StagedCopy(plan, space)) {
      if (written == null) {
        for (String path : paths) {
          requireFit(new DataFileHandle(table, path).schema(), plan);
          copy.addFile(path);
        }
      } else if (written.canApplyTo(plan.definition())) {
        requireFit(written.definition().schema(), plan);
        copy.addAll(written);
      } else {
        throw refusal(
            table,
            "they update and delete by a primary key that the table no longer has. Set PRIMARY_KEY, SEQUENCE_COLUMN and ON_DUPLICATE_KEY back, and resume the job");
      }
      return copy.finish();
    }
  }

  private void requireFit(Schema staged, WritePlan plan) {
    if (!SchemaMapping.fits(staged, plan.definition())) {
      throw refusal(
          plan.storage(),
          "the table's columns no longer hold them. Change the columns back, and resume the job");
    }
  }

  private CarbyneException refusal(Storage table, String why) {
    return new CarbyneException(
        ErrorCode.COMMIT_CONFLICT,
        "The rows in %s/%s cannot be committed: %s.".formatted(table.location(), folder, why));
  }
}
