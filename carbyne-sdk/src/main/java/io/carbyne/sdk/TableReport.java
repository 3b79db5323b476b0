package io.carbyne.sdk;

import io.carbyne.api.MaintenanceReport;
import io.carbyne.api.TableException;
import io.carbyne.core.connect.WarehouseMaintenance;
import io.carbyne.core.meta.MaintenanceResult;
import java.util.List;
import java.util.Optional;

/** Implements the public report of a table's maintenance. */
record TableReport(
    String table,
    boolean purged,
    Optional<String> skipped,
    long filesCompacted,
    long rowsExpired,
    int indexesCompleted,
    long filesDeleted,
    long bytesDeleted,
    List<TableException> failures)
    implements MaintenanceReport {
  static TableReport of(WarehouseMaintenance.Report report) {
    MaintenanceResult result = report.result();
    return new TableReport(
        report.name(),
        report.purged(),
        result.skipped(),
        result.filesCompacted(),
        result.rowsExpired(),
        result.indexesCompleted(),
        result.filesDeleted(),
        result.bytesDeleted(),
        result.failures().stream().map(Failures::translate).toList());
  }
}
