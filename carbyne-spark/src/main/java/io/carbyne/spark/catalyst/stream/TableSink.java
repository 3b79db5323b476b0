package io.carbyne.spark.catalyst.stream;

import io.carbyne.core.connect.TableHandle;
import io.carbyne.core.connect.TableMaintenance;
import io.carbyne.core.meta.Lease;
import io.carbyne.core.meta.MaintenanceSetting;
import io.carbyne.core.meta.PrimaryKey;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.meta.StreamMark;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.storage.Checksums;
import io.carbyne.spark.carbondata.MaintenanceKeys;
import io.carbyne.spark.catalyst.shim.Scala;
import io.carbyne.spark.data.SparkTasks;
import io.carbyne.spark.stream.BatchTarget;
import io.carbyne.spark.table.Locations;
import io.carbyne.spark.table.SparkTable;
import io.carbyne.spark.write.ChangeWriter;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.AppendData;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.CommandExecutionMode;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.execution.streaming.ProcessingTimeTrigger;
import org.apache.spark.sql.execution.streaming.Sink;
import org.apache.spark.sql.execution.streaming.runtime.StreamingQueryWrapper;
import org.apache.spark.sql.streaming.OutputMode;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * Commits each micro-batch exactly once. It implements Spark's older sink interface, because only
 * that lets a batch run again after a conflict with clean-up or a schema change.
 */
public final class TableSink implements Sink {
  private final SparkSession spark;
  private final TableHandle table;
  private final TableDefinition begun;
  private final Lease lease;

  private final Map<MaintenanceSetting, String> settings;
  private final TableMaintenance maintenance;
  private final AtomicBoolean maintaining = new AtomicBoolean();
  private volatile @Nullable String checkpoint;

  public TableSink(SparkSession spark, SparkTable target, OutputMode mode, Lease lease) {
    if (!mode.equals(OutputMode.Append())) {
      throw new CarbyneException(
          ErrorCode.UNSUPPORTED,
          "A stream only appends to %s, so its output mode cannot be %s. Use foreachBatch with MERGE."
              .formatted(target.name(), mode));
    }
    this.spark = spark;
    this.table = target.forChange();
    this.begun = target.definition();
    this.lease = lease;

    this.settings = MaintenanceKeys.valuesIn(spark);
    this.maintenance = table.maintenance(settings);
  }

  /** Sets the checkpoint folder, which Spark resolves only after it has created the sink. */
  TableSink checkpointedIn(String folder) {
    checkpoint = folder;
    return this;
  }

  @Override
  public void addBatch(long number, Dataset<Row> batch) {
    StreamMark.Epoch epoch =
        new StreamMark.Epoch(
            spark.sparkContext().getLocalProperty("sql.streaming.queryId"),
            number,
            inputChecksum(number));
    // The stream's own physical plan must produce the rows, since the stream's state and metrics
    // belong to that plan.
    LogicalPlan rows =
        ((org.apache.spark.sql.classic.SparkSession) spark)
            .internalCreateDataFrame(batch.queryExecution().toRdd(), batch.schema(), false)
            .logicalPlan();
    boolean ofChanges =
        !lease.equals(Lease.UNNAMED) && List.of(batch.columns()).contains(ChangeWriter.KIND);
    Snapshot before = table.snapshot();
    Snapshot after =
        SparkTasks.unwrapping(
            () ->
                table.runWithRetries(
                    before,
                    transaction -> {
                      if (!transaction.snapshot().definition().id().equals(begun.id())) {
                        throw new CarbyneException(
                            ErrorCode.COMMIT_CONFLICT,
                            "The table at %s was replaced while a stream wrote to it. Start the stream again."
                                .formatted(table.storage().location()));
                      }
                      if (ofChanges) {
                        requireSameKey(transaction.snapshot().definition());
                      }
                      BatchTarget target =
                          new BatchTarget(
                              transaction.microBatch(lease, epoch, settings), ofChanges);
                      AppendData append =
                          AppendData.byName(
                              DataSourceV2Relation.create(target, Option.empty(), Option.empty()),
                              rows,
                              Scala.map(Map.<String, String>of()));
                      spark
                          .sessionState()
                          .executePlan(append, CommandExecutionMode.ALL())
                          .assertCommandExecuted();
                      return target.committed();
                    }));
    maintainIfDue(before, after, epoch.queryId());
  }

  /** A stream's query is planned for the key that its table had at the start. */
  private void requireSameKey(TableDefinition now) {
    PrimaryKey planned = begun.primaryKey().orElseThrow();
    if (now.primaryKey()
        .filter(key -> key.hasColumnsOf(planned) && key.onDuplicate() == planned.onDuplicate())
        .isEmpty()) {
      throw CarbyneException.invalid(
          "The key of the table at %s was changed while a stream wrote to it. Create the stream again.",
          table.storage().location());
    }
  }

  /**
   * Returns a checksum of the batch's offsets file. Spark records where a batch ends before running
   * it, and replays the batch from that file.
   */
  private int inputChecksum(long epoch) {
    String folder = checkpoint;
    return folder == null ? 0 : Checksums.of(Locations.resolve(folder).read("offsets/" + epoch));
  }

  private void maintainIfDue(Snapshot before, Snapshot after, String queryId) {
    if (!maintenance.isDueAfterMicroBatch(before, after)) {
      return;
    }
    if (endsByItself(queryId)) {
      // The process may exit with the query, and would cut a thread short at every run.
      maintenance.afterMicroBatch();
    } else if (maintaining.compareAndSet(false, true)) {
      Thread thread = new Thread(this::maintain, "carbyne handoff");
      thread.setDaemon(true);
      thread.start();
    }
  }

  private boolean endsByItself(String queryId) {
    return Arrays.stream(spark.streams().active())
        .anyMatch(
            query ->
                query.id().toString().equals(queryId)
                    && query instanceof StreamingQueryWrapper running
                    && !(running.streamingQuery().trigger() instanceof ProcessingTimeTrigger));
  }

  private void maintain() {
    try {
      maintenance.afterMicroBatch();
    } finally {
      maintaining.set(false);
    }
  }

  @Override
  public String name() {
    return "Carbyne " + table.storage().location();
  }

  @Override
  public String toString() {
    return name();
  }
}
