package io.carbyne.core.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbyne.core.manifest.ManifestPart;
import io.carbyne.core.model.Tally.Event;
import io.carbyne.core.txn.Table;
import io.carbyne.core.txn.Transaction;
import io.carbyne.core.write.TaskWriter;
import io.carbyne.core.write.WritePlan;
import io.carbyne.format.testing.PlainRows;
import java.util.Collection;
import java.util.List;

/** An operation that writes files in a transaction, and runs again after a conflict. */
abstract class Write extends Operation {
  /** The version that its last try began at. */
  Version begin = Version.NO_TABLE;

  abstract void write(Transaction transaction);

  abstract void change(Version next);

  @Override
  void run(Table table, Model model) {
    Transaction.run(
        table,
        table.snapshot(),
        transaction -> {
          if (begin.exists()) {
            model.tally().count(Event.RAN_AGAIN);
            assertThat(transaction.begin().definition().id()).isEqualTo(begin.tableId);
            List<Version> since =
                model
                    .newest()
                    .lineage()
                    .takeWhile(version -> version.number > begin.number)
                    .toList();
            assertThat(metFault || !model.newest().descendsFrom(begin) || mayRunAgainAfter(since))
                .as("a reason to run again after %s", since)
                .isTrue();
          }
          begin = model.versionOf(transaction.begin());
          write(transaction);
          return transaction;
        });
  }

  @Override
  final void apply(Version next) {
    assertThat(next.tableId).as("the table that it began in").isEqualTo(begin.tableId);
    assertThat(begin.number)
        .as("the version that it began at")
        .isGreaterThanOrEqualTo(next.horizon);
    change(next);
  }

  /** Whether some commits since its last try began give it a reason to run again. */
  boolean mayRunAgainAfter(List<Version> since) {
    return true;
  }

  /**
   * Whether one of them is a restore, a clean-up, a purge of manifests, or a change of the columns
   * or the key.
   */
  final boolean wasDisturbed(List<Version> since) {
    return since.stream()
        .anyMatch(
            version ->
                version.lastRestore > begin.number
                    || version.replacedManifests
                    || version.horizon > begin.horizon
                    || !version.columns.equals(begin.columns)
                    || version.keyed != begin.keyed);
  }

  static List<ManifestPart> files(WritePlan plan, Columns columns, Collection<Row> rows) {
    try (TaskWriter writer = plan.newWriter(TASKS.scratch().space())) {
      writer.write(PlainRows.toBatch(columns.schema(), columns.toCells(rows)));
      return List.of(writer.finish());
    }
  }
}
