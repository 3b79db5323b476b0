package io.carbyne.spark.table;

import io.carbyne.core.log.Snapshot;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.txn.Load;
import io.carbyne.core.txn.Overwrite;
import io.carbyne.core.txn.Table;
import io.carbyne.core.txn.Transaction;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a statement has settled about a write, beyond what Spark tells the table.
 *
 * @param definition that of the rows written, which differs from the table's if the write replaces
 *     the table or adds columns to it
 * @param read the versions of the table that the rows come from
 * @param replaced finds the rows that an overwrite replaces, if a condition chooses them
 * @param transactions null if the write begins its own
 */
record WriteSetup(
    TableDefinition definition,
    List<Snapshot> read,
    @Nullable Function<Transaction, Overwrite> replaced,
    @Nullable Supplier<Transaction> transactions) {

  static WriteSetup of(TableDefinition definition) {
    return new WriteSetup(definition, List.of(), null, null);
  }

  WriteSetup writing(TableDefinition changed) {
    return new WriteSetup(changed, read, replaced, transactions);
  }

  WriteSetup reading(Snapshot version) {
    List<Snapshot> all = Stream.concat(read.stream(), Stream.of(version)).toList();
    return new WriteSetup(definition, all, replaced, transactions);
  }

  WriteSetup replacing(Function<Transaction, Overwrite> rows) {
    return new WriteSetup(definition, read, rows, transactions);
  }

  WriteSetup in(Supplier<Transaction> given) {
    return new WriteSetup(definition, read, replaced, given);
  }

  /** The same write for another try, which has yet to read anything. */
  WriteSetup again(Transaction transaction) {
    TableDefinition now = transaction.begin().definition();
    return new WriteSetup(
        now.schema().equals(definition.schema()) ? now : definition,
        List.of(),
        replaced,
        () -> transaction);
  }

  Load newLoad(Table table, Snapshot loaded) {
    Load load =
        new Load(transactions == null ? new Transaction(table, loaded) : transactions.get());
    read.forEach(load::readingTable);
    return definition.id().equals(loaded.definition().id())
        ? load.evolvingTo(definition)
        : load.replacingTable(definition);
  }

  /** What an overwrite of the whole table replaces, once any condition has narrowed it. */
  Overwrite narrow(Overwrite asked, Load load) {
    return replaced != null && asked == Overwrite.Whole.EVERYTHING
        ? replaced.apply(load.transaction())
        : asked;
  }
}
