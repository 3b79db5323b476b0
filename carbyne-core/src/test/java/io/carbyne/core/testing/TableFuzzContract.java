package io.carbyne.core.testing;

import io.carbyne.core.aggregate.AggregateSplit;
import io.carbyne.core.exec.Aggregator;
import io.carbyne.core.expr.Aggregation;
import io.carbyne.core.expr.Comparison;
import io.carbyne.core.expr.Expr;
import io.carbyne.core.expr.Measure;
import io.carbyne.core.meta.Lease;
import io.carbyne.core.meta.SchemaEditor;
import io.carbyne.core.meta.Segment;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.meta.StreamMark;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.meta.Transform;
import io.carbyne.core.preaggregate.AggregateScan;
import io.carbyne.core.preaggregate.PreAggregate;
import io.carbyne.core.scan.LocalReads;
import io.carbyne.core.scan.TableScan;
import io.carbyne.core.stream.MicroBatch;
import io.carbyne.core.txn.DataMaps;
import io.carbyne.core.txn.Partitions;
import io.carbyne.core.txn.Table;
import io.carbyne.core.txn.Transaction;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.file.ScanMetrics;
import io.carbyne.format.filter.Filter;
import io.carbyne.format.filter.Operator;
import io.carbyne.format.testing.FuzzContract;
import io.carbyne.format.testing.PlainRows;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Layout;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Damages one kind of file in a small table that has all kinds. */
public abstract class TableFuzzContract extends FuzzContract {
  protected static final Field TOWN = Field.of(2, "town", Type.STRING);
  private static final Field PART = Field.of(3, "part", Type.INT);

  /** Held, or it would forget its level. */
  private static final Logger SEARCH_LOG = Logger.getLogger("io.carbyne.core.index.IndexSearcher");

  protected final Path folder = newFolder().resolve("calls");

  /** Each index is named after its kind. */
  protected TableFuzzContract(String... indexKinds) {
    SEARCH_LOG.setLevel(Level.SEVERE);
    Table table = open();
    table.create(
        TableDefinition.of(Schema.of(TestTables.ID, TOWN, PART))
            .partitionedBy("part", Transform.IDENTITY)
            .withProperties(Map.of("SORT_COLUMNS", "id", "TABLE_BLOCKSIZE", "8")));
    TestTables.append(table, rows(0, 200));
    DataMaps dataMaps = new DataMaps(table);
    for (String kind : indexKinds) {
      dataMaps.create(
          table.snapshot(),
          table
              .reader()
              .indexes()
              .define(table.snapshot(), kind, kind, List.of("town"), Map.of(), false),
          false);
    }
    Expr part = new Expr.Column(PART.id(), PART.type());
    Expr isFirst = Comparison.EQUAL.of(part, new Expr.Constant(Value.of(0), Type.INT));
    dataMaps.create(
        table.snapshot(),
        new PreAggregate(
                List.of(),
                List.of(part, isFirst),
                List.of(new Measure(Measure.Reduction.MAX, new Expr.Column(1, Type.BIGINT))))
            .toDataMap("totals", "preaggregate", Map.of(), false, "SELECT"),
        false);
    Transaction.run(
        table,
        table.snapshot(),
        transaction -> {
          MicroBatch batch =
              new MicroBatch(
                  transaction, Lease.UNNAMED, new StreamMark.Epoch("query", 0, 1), Map.of());
          return batch.commit(List.of(TestTables.write(batch.plan(), rows(200, 201))));
        });
    TestTables.delete(table, TestTables.between(20, 40));
    SchemaEditor editor = new SchemaEditor(table.snapshot().definition());
    editor.add(List.of(), Field.of(4, "rate", Type.DOUBLE), Value.of(0.5));
    table.commit("ALTER", draft -> draft.define(editor.definition()));
  }

  private static List<List<Object>> rows(long from, long to) {
    return LongStream.range(from, to)
        .mapToObj(id -> List.<Object>of(id, Value.of("town " + id % 23), id % 2))
        .toList();
  }

  /** With empty caches. */
  protected final Table open() {
    return TestTables.open(folder);
  }

  /** Queries the table as if it had this segment in place of the one with its id. */
  protected final void query(Snapshot snapshot, Segment changed) {
    query(
        open(),
        new Snapshot(
            snapshot.version(),
            snapshot.time(),
            snapshot.recentCommitIds(),
            snapshot.definition(),
            snapshot.schemas(),
            snapshot.segments().plus(changed.id(), changed),
            snapshot.labels(),
            snapshot.nextSegmentId(),
            snapshot.milestones(),
            snapshot.derived(),
            snapshot.streams(),
            snapshot.tombstones(),
            snapshot.lastCommit(),
            snapshot.tags()));
  }

  /** Plans and runs what an engine would, whatever columns the snapshot has. */
  protected static void query(Table table, Snapshot snapshot) {
    Schema schema = snapshot.definition().schema();
    TableScan all = table.reader().scan(snapshot);
    PlainRows.drain(all.read(schema));
    new Partitions(table).list(snapshot);
    for (Field column : schema.fields()) {
      if (column.type().isNested() || column.type().layout() == Layout.WIDE_DECIMAL) {
        continue;
      }
      Value value =
          column.type().layout() == Layout.BYTES
              ? Value.of("town 7")
              : Value.ofStored(1, column.type().layout());
      TableScan some = all.where(new Filter.Compare(column.id(), Operator.EQUAL, value));
      some.splits(Schema.of(column), 2)
          .forEach(split -> PlainRows.drain(split.open(new ScanMetrics())));
      new LocalReads(all).summarize(Schema.of(column), Set.of(column.id()));
      if (column.type().equals(Type.INT)) {
        Aggregation counts =
            new Aggregation(
                List.of(), List.of(new Expr.Column(column.id(), Type.INT)), List.of(Measure.ROWS));
        for (AggregateSplit split :
            new AggregateScan(table.reader(), snapshot, all, counts, null, Map.of()).splits(1)) {
          PlainRows.drain(split.open(Aggregator.Aim.FEWEST_ROWS, 1 << 20, new ScanMetrics()));
        }
      }
    }
  }

  @Override
  protected int tries() {
    return 200;
  }

  @Override
  protected boolean isClear(Exception refusal) {
    return refusal instanceof CarbyneException
        && Stream.of(folder.toString(), "The pre-aggregate ", "The manifest beside ")
            .anyMatch(refusal.getMessage()::contains);
  }
}
