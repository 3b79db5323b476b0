package io.carbyne.spark.table;

import io.carbyne.core.connect.InsertOperation;
import io.carbyne.core.connect.OverwriteScope;
import io.carbyne.core.connect.TableHandle;
import io.carbyne.core.connect.TableTransaction;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.meta.TableDefinition;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a statement has decided about a write, beyond what Spark passes to the table.
 *
 * @param definition the definition of the written rows, which differs from the table's if the write
 *     replaces the table or adds columns to it
 * @param read the versions of the table that the rows come from
 * @param replaced finds the rows that an overwrite replaces, if a condition chooses them
 * @param transactions supplies the transaction, or is null if the write begins its own
 */
record WriteSetup(
    TableDefinition definition,
    List<Snapshot> read,
    @Nullable Function<TableTransaction, OverwriteScope> replaced,
    @Nullable Supplier<TableTransaction> transactions) {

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

  WriteSetup replacing(Function<TableTransaction, OverwriteScope> rows) {
    return new WriteSetup(definition, read, rows, transactions);
  }

  WriteSetup in(Supplier<TableTransaction> given) {
    return new WriteSetup(definition, read, replaced, given);
  }

  /** Returns the setup for a retry, which has not read any version yet. */
  WriteSetup again(TableTransaction transaction) {
    TableDefinition now = transaction.snapshot().definition();
    return new WriteSetup(
        now.schema().equals(definition.schema()) ? now : definition,
        List.of(),
        replaced,
        () -> transaction);
  }

  InsertOperation beginInsert(
      TableHandle table,
      Snapshot loaded,
      InsertOperation.Kind kind,
      Optional<OverwriteScope> asked) {
    TableTransaction transaction = transactions == null ? table.begin(loaded) : transactions.get();
    InsertOperation insert = transaction.insert(kind, definition);
    read.forEach(insert::readingFrom);
    if (replaced != null) {
      insert.recordedAs("INSERT REPLACE WHERE");
    }
    // Spark asks to overwrite the entire table when one of our rules has taken over the condition.
    asked
        .map(
            scope ->
                replaced != null && scope.equals(OverwriteScope.ENTIRE_TABLE)
                    ? replaced.apply(transaction)
                    : scope)
        .ifPresent(insert::overwriting);
    return insert;
  }
}
