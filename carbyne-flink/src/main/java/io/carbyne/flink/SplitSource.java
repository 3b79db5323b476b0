package io.carbyne.flink;

import static java.util.Objects.requireNonNull;

import io.carbyne.core.connect.Planner;
import io.carbyne.core.connect.ScanFingerprint;
import io.carbyne.core.connect.Split;
import io.carbyne.core.connect.TableHandle;
import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.expr.Expr;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.plan.ScanNode;
import io.carbyne.format.type.Schema;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.operators.OutputTypeConfigurable;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;

/** A scan of one version of a table, which is chosen when Flink builds the job. */
final class SplitSource
    implements Source<RowData, ScanSplit, ScanEnumerator.State>, OutputTypeConfigurable<RowData> {
  private static final long serialVersionUID = 3;

  /** This is null in the serialized copies that the cluster receives. */
  private final transient @Nullable TableReference reference;

  private final TableLocation location;
  private final @Nullable Long requestedVersion;
  private final Schema projection;
  private final List<Expr> conditions;
  private final long limit;
  private final UUID query;
  private long version;
  private String commitId;

  SplitSource(TableReference reference, Schema projection, List<Expr> conditions, long limit) {
    this.reference = reference;
    this.location = reference.options().location();
    this.requestedVersion = reference.options().version();
    this.projection = projection;
    this.conditions = List.copyOf(conditions);
    this.limit = limit;
    this.query = ScanFingerprint.of(reference.planned().schema(), projection, conditions, limit);
    this.version = reference.planned().snapshot().version();
    this.commitId = reference.planned().snapshot().commitId();
  }

  /** Chooses the version. Flink calls this on all of a job's sources as it builds the job. */
  @Override
  public void setOutputType(TypeInformation<RowData> type, ExecutionConfig config) {
    Snapshot snapshot = requireNonNull(reference).snapshotForJob();
    version = snapshot.version();
    commitId = snapshot.commitId();
  }

  /**
   * Serialization means that the job is being submitted. The snapshot is released, so that another
   * run of the same plan reads the newest version.
   */
  private void writeObject(ObjectOutputStream out) throws IOException {
    out.defaultWriteObject();
    if (reference != null) {
      reference.releaseSnapshot();
    }
  }

  @Override
  public Boundedness getBoundedness() {
    return Boundedness.BOUNDED;
  }

  @Override
  public SourceReader<RowData, ScanSplit> createReader(SourceReaderContext context) {
    return new ScanSplitReader(context, location.storage(), query);
  }

  @Override
  public SplitEnumerator<ScanSplit, ScanEnumerator.State> createEnumerator(
      SplitEnumeratorContext<ScanSplit> context) {
    TableHandle table = location.open();
    Snapshot snapshot = table.snapshotAt(version);
    if (!snapshot.commitId().equals(commitId)) {
      throw Refusals.endingTheJob(
          "The table at %s was replaced after the job was planned. Submit it again."
              .formatted(location));
    }
    Planner planner = new Planner(Tasks.IN_THREAD);
    ScanNode scan = table.scan(snapshot).select(projection).where(conditions);
    List<Split> splits = planner.splits(planner.limit(scan, limit), context.currentParallelism());
    List<ScanSplit> encoded =
        IntStream.range(0, splits.size())
            .mapToObj(i -> new ScanSplit(i, query, splits.get(i).encode(), 0))
            .toList();
    return new ScanEnumerator(context, new ScanEnumerator.State(encoded, version));
  }

  @Override
  public SplitEnumerator<ScanSplit, ScanEnumerator.State> restoreEnumerator(
      SplitEnumeratorContext<ScanSplit> context, ScanEnumerator.State saved) {
    Long savedVersion = saved.version();
    if (requestedVersion != null
        && savedVersion != null
        && !requestedVersion.equals(savedVersion)) {
      return new RefusingEnumerator(
          "The saved job read version %s of %s, and cannot go on with version %s. Leave out 'version', or start anew."
              .formatted(savedVersion, location, requestedVersion));
    }
    return new ScanEnumerator(context, saved);
  }

  @Override
  public SimpleVersionedSerializer<ScanSplit> getSplitSerializer() {
    return ScanSplit.codec();
  }

  @Override
  public SimpleVersionedSerializer<ScanEnumerator.State> getEnumeratorCheckpointSerializer() {
    return ScanEnumerator.State.codec();
  }
}
