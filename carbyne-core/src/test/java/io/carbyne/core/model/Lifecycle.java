package io.carbyne.core.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbyne.core.catalog.TableDrop;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.txn.Load;
import io.carbyne.core.txn.NewTable;
import io.carbyne.core.txn.Table;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The operations that create, drop, undrop and purge the table. */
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

  static Operation purge() {
    return new Operation() {
      @Override
      void run(Table table, Model model) {
        int start = model.now();
        if (!model.newest().equals(Version.DROPPING)) {
          // A purge would go on without this commit if it failed, and readers would then learn of
          // it one by one.
          dropOf(table).claimForPurge();
        }
        dropOf(table).purge();
        assertThat(model.since(start)).contains(Version.NO_TABLE);
      }

      @Override
      void apply(Version next) {
        next.dropped = true;
        next.doomed = true;
      }

      @Override
      boolean worksOnDroppedTable() {
        return true;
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

  private static TableDrop dropOf(Table table) {
    return new TableDrop(table.storage(), table.log());
  }

  static Operation drop() {
    return new Operation() {
      @Override
      void run(Table table, Model model) {
        dropOf(table).drop();
      }

      @Override
      void apply(Version next) {
        assertThat(next.dropped).as("it was dropped already").isFalse();
        next.dropped = true;
      }

      @Override
      boolean maySkipIn(Version version) {
        return version.dropped;
      }

      @Override
      boolean worksOnDroppedTable() {
        return true;
      }
    };
  }

  /** Looks for a dropped table, and commits only if nothing has happened to it since. */
  private abstract static class OfDroppedTable extends Operation {
    Version seen = Version.NO_TABLE;

    abstract void run(TableDrop drop, Snapshot dropped);

    @Override
    void run(Table table, Model model) {
      Snapshot newest = table.log().latestEvenIfDropped();
      seen = model.versionOf(newest);
      if (!maySkipIn(seen)) {
        run(dropOf(table), newest);
      }
    }

    @Override
    boolean maySkipIn(Version version) {
      return !version.dropped;
    }

    @Override
    @Nullable ErrorCode refusalIn(Version version) {
      return version.equals(seen) ? null : ErrorCode.COMMIT_CONFLICT;
    }

    @Override
    boolean worksOnDroppedTable() {
      return true;
    }
  }

  static Operation undrop() {
    return new OfDroppedTable() {
      @Override
      void run(TableDrop drop, Snapshot dropped) {
        drop.undrop(dropped);
      }

      @Override
      void apply(Version next) {
        assertThat(next.doomed).as("a purge has claimed it").isFalse();
        next.dropped = false;
      }
    };
  }

  /**
   * What clean-up does to a dropped table whose retention has ended. Any number may run at once.
   */
  static Operation expire() {
    return new OfDroppedTable() {
      @Override
      void run(TableDrop drop, Snapshot dropped) {
        drop.purgeDropped(dropped);
      }

      @Override
      void apply(Version next) {
        next.doomed = true;
      }

      @Override
      boolean maySkipIn(Version version) {
        return !version.dropped || version.doomed;
      }

      @Override
      boolean isAtomic() {
        return false;
      }
    };
  }
}
