package io.carbyne.core.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.txn.Load;
import io.carbyne.core.txn.NewTable;
import io.carbyne.core.txn.Table;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The operations that create and drop the table. */
final class Lifecycle {
  private Lifecycle() {}

  /** Creates the table, with the rows in its first version if there are any. */
  static Operation create(List<Row> rows) {
    Columns columns = Columns.numberedFrom(1);
    TableDefinition definition = columns.newTable();
    return new Operation() {
      @Override
      void run(Table table, Model model) {
        if (rows.isEmpty()) {
          table.create(definition);
          return;
        }
        NewTable creation = new NewTable(table, definition);
        try {
          Load load = new Load(creation.transaction());
          load.commit("CREATE TABLE", Write.files(load.plan(), columns, rows));
        } catch (CarbyneException e) {
          creation.abort();
          throw e;
        }
      }

      @Override
      void apply(Version next) {
        next.tableId = definition.id();
        next.alter(columns);
        next.add(rows, columns);
      }

      @Override
      @Nullable ErrorCode refusalIn(Version version) {
        return version.equals(Version.NO_TABLE) ? null : ErrorCode.ALREADY_EXISTS;
      }
    };
  }

  static Operation drop() {
    return new Operation() {
      @Override
      void run(Table table, Model model) {
        int start = model.now();
        table.drop();
        assertThat(model.since(start)).contains(Version.NO_TABLE);
      }

      @Override
      void apply(Version next) {
        throw new AssertionError("A drop makes no version");
      }

      @Override
      boolean maySkipIn(Version version) {
        return !version.exists();
      }

      @Override
      boolean isAtomic() {
        return false;
      }
    };
  }
}
