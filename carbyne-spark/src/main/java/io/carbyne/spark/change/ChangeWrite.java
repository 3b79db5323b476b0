package io.carbyne.spark.change;

import io.carbyne.core.manifest.ManifestPart;
import io.carbyne.core.scan.RowSet;
import io.carbyne.core.txn.RowChange;
import io.carbyne.spark.data.Serialized;
import io.carbyne.spark.data.SparkTasks;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.write.WriterCommitMessage;

/** The job of one try at a change, and its commit. */
final class ChangeWrite extends ChangeJob {
  private RowCounts counts = RowCounts.NONE;

  ChangeWrite(RowChange change) {
    super(change);
  }

  RowCounts counts() {
    return counts;
  }

  @Override
  void deleteWhere(io.carbyne.format.filter.Filter filter) {
    counts = new RowCounts(0, 0, change.deleteWhere(filter, SparkTasks.of(SparkSession.active())));
  }

  @Override
  public void commit(WriterCommitMessage[] messages) {
    RowSet gone = new RowSet();
    List<ManifestPart> files = new ArrayList<>();
    long inserted = 0;
    Map<Integer, Long> updatedByFile = new HashMap<>();
    for (ChangeWriter.Output output : Serialized.openAll(messages, ChangeWriter.Output.class)) {
      if (!output.updatedByFile().isEmpty() && gone.intersects(output.deleted())) {
        throw ChangeWriter.severalPartners();
      }
      gone.addAll(output.deleted());
      files.addAll(output.files());
      inserted += output.inserted();
      output.updatedByFile().forEach((file, rows) -> updatedByFile.merge(file, rows, Long::sum));
    }
    long updated = updatedByFile.values().stream().mapToLong(Long::longValue).sum();
    counts = new RowCounts(inserted, updated, change.commit(gone, updatedByFile, files) - updated);
  }
}
