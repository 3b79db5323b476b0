package io.carbyne.sdk;

import static io.carbyne.sdk.Failures.translating;

import io.carbyne.api.CarbyneTable;
import io.carbyne.api.Column;
import io.carbyne.api.RowWriter;
import io.carbyne.api.Scan;
import io.carbyne.api.Where;
import io.carbyne.core.log.Snapshot;
import io.carbyne.core.txn.DataMaps;
import io.carbyne.core.txn.Load;
import io.carbyne.core.txn.Overwrite;
import io.carbyne.core.txn.RowChange;
import io.carbyne.core.txn.Table;
import io.carbyne.core.txn.Transaction;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.filter.Filter;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** A table of the core, behind the public interface. */
final class OpenTable implements CarbyneTable {
  private final Table table;
  private final SortMemory memory;

  OpenTable(Table table, SortMemory memory) {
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
    return scanOf(() -> table.log().at(version));
  }

  @Override
  public Scan scanAsOf(Instant time) {
    return scanOf(() -> table.log().history().asOf(time));
  }

  private Scan scanOf(Supplier<Snapshot> version) {
    return Query.of(new TableVersion(table, translating(version)));
  }

  @Override
  public RowWriter append() {
    return writer("INSERT", load -> load);
  }

  @Override
  public RowWriter append(String label) {
    return writer("INSERT", load -> load.labelled(label));
  }

  @Override
  public RowWriter overwrite() {
    return writer("INSERT OVERWRITE", load -> load.overwriting(Overwrite.Whole.EVERYTHING));
  }

  private RowWriter writer(String operation, UnaryOperator<Load> kind) {
    return translating(
        () ->
            new BufferedRows(
                new SegmentSink(kind.apply(new Load(table, table.snapshot())), operation, memory)));
  }

  @Override
  public long delete(Where condition) {
    return translating(
        () ->
            Transaction.run(
                table,
                table.snapshot(),
                transaction -> {
                  Filter filter =
                      new Filters(new TableVersion(table, transaction.begin())).of(condition);
                  return new RowChange(transaction, RowChange.Kind.DELETE)
                      .deleteWhere(filter, memory.tasks());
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
          new DataMaps(table)
              .create(
                  seen,
                  table
                      .reader()
                      .indexes()
                      .define(seen, name, kind, List.of(columns), Map.of(), false),
                  false);
        });
  }

  @Override
  public String toString() {
    return table.storage().location();
  }
}
