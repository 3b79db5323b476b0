package io.carbyne.sdk;

import static io.carbyne.sdk.Failures.translating;

import io.carbyne.api.CarbyneTable;
import io.carbyne.api.Column;
import io.carbyne.api.RowWriter;
import io.carbyne.api.Scan;
import io.carbyne.api.Where;
import io.carbyne.core.connect.InsertOperation;
import io.carbyne.core.connect.OverwriteScope;
import io.carbyne.core.connect.RowChangeOperation;
import io.carbyne.core.connect.TableDataMaps;
import io.carbyne.core.connect.TableHandle;
import io.carbyne.core.expr.Expr;
import io.carbyne.core.meta.RetryKey;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.format.CarbyneException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Implements the public table interface over one of the core's tables. */
final class OpenTable implements CarbyneTable {
  private final TableHandle table;
  private final SortMemory memory;

  OpenTable(TableHandle table, SortMemory memory) {
    this.table = table;
    this.memory = memory;
    table.snapshot().definition().requireRows(table.storage().location());
  }

  @Override
  public List<Column> columns() {
    return scan().columns();
  }

  @Override
  public long version() {
    return translating(table::snapshot).version();
  }

  @Override
  public Scan scan() {
    return scanOf(table::snapshot);
  }

  @Override
  public Scan scanVersion(long version) {
    return scanOf(() -> table.snapshotAt(version));
  }

  @Override
  public Scan scanAsOf(Instant time) {
    return scanOf(() -> table.snapshotAsOf(time));
  }

  private Scan scanOf(Supplier<Snapshot> version) {
    return Query.of(new TableVersion(table, translating(version)));
  }

  @Override
  public RowWriter append() {
    return writer(insert -> insert);
  }

  @Override
  public RowWriter append(String label) {
    return writer(insert -> insert.once(new RetryKey.Label(label)));
  }

  @Override
  public RowWriter overwrite() {
    return writer(insert -> insert.overwriting(OverwriteScope.ENTIRE_TABLE));
  }

  private RowWriter writer(UnaryOperator<InsertOperation> setUp) {
    return translating(
        () ->
            new BufferedRows(
                new SegmentSink(
                    setUp.apply(table.begin(table.snapshot()).insert(InsertOperation.Kind.INSERT)),
                    memory)));
  }

  @Override
  public long delete(Where condition) {
    return translating(
        () ->
            table.runWithRetries(
                table.snapshot(),
                transaction -> {
                  Expr doomed =
                      new WhereTranslator(new TableVersion(table, transaction.snapshot()))
                          .of(condition);
                  return transaction
                      .changeRows(RowChangeOperation.Kind.DELETE)
                      .deleteWhere(doomed)
                      .deleted();
                }));
  }

  @Override
  public void createIndex(String name, String kind, String... columns) {
    Failures.run(
        () -> {
          if (columns.length == 0) {
            throw CarbyneException.invalid("The index %s has no columns. Name at least one.", name);
          }
          Snapshot seen = table.snapshot();
          TableDataMaps dataMaps = table.dataMaps();
          dataMaps.create(
              seen,
              dataMaps.defineIndex(seen, name, kind, List.of(columns), Map.of(), false),
              false);
        });
  }

  @Override
  public String toString() {
    return table.storage().location();
  }
}
