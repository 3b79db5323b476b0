package io.carbyne.core.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbyne.core.maintain.CleanOptions;
import io.carbyne.core.maintain.Cleaner;
import io.carbyne.core.maintain.Compactor;
import io.carbyne.core.manifest.ManifestPart;
import io.carbyne.core.scan.RowAddresses;
import io.carbyne.core.scan.RowSet;
import io.carbyne.core.task.Tasks;
import io.carbyne.core.testing.LocalTasks;
import io.carbyne.core.testing.TestTables;
import io.carbyne.core.txn.Load;
import io.carbyne.core.txn.Overwrite;
import io.carbyne.core.txn.RowChange;
import io.carbyne.core.txn.Segments;
import io.carbyne.core.txn.Table;
import io.carbyne.core.txn.Transaction;
import io.carbyne.core.write.TaskWriter;
import io.carbyne.core.write.WritePlan;
import io.carbyne.format.filter.Filter;
import io.carbyne.format.testing.PlainRows;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Something that a client does: to the real table, and to a plain set of rows. */
abstract class Operation {
  static final Schema SCHEMA =
      Schema.of(
          Field.of(1, "id", Type.BIGINT),
          Field.of(2, "updates", Type.BIGINT),
          Field.of(3, "part", Type.BIGINT));
  static final Tasks TASKS = new LocalTasks(2, false);

  private final String name;

  /** The version that its last try began at. */
  long begin;

  /** How many commits of its have changed the rows. */
  int commits;

  Operation(String name) {
    this.name = name;
  }

  abstract void run(Table table);

  /** The rows after its commit, given those of every version before it. */
  abstract Set<List<Object>> apply(List<Set<List<Object>>> versions);

  /** Whether success without a commit would be a lost write. */
  boolean mustCommit(List<Set<List<Object>>> versions) {
    return false;
  }

  final void transact(Table table, Consumer<Transaction> work) {
    Transaction.run(
        table,
        table.snapshot(),
        transaction -> {
          begin = transaction.begin().version();
          work.accept(transaction);
          return transaction;
        });
  }

  @Override
  public String toString() {
    return name;
  }

  static Set<List<Object>> newest(List<Set<List<Object>>> versions) {
    return new HashSet<>(versions.get(versions.size() - 1));
  }

  static List<List<Object>> rows(long from, long to) {
    return LongStream.range(from, to).mapToObj(id -> List.<Object>of(id, 0L, id % 2)).toList();
  }

  static ManifestPart write(WritePlan plan, List<List<Object>> rows) {
    try (TaskWriter writer = plan.newWriter(TASKS.scratch().space())) {
      writer.write(PlainRows.toBatch(SCHEMA, rows));
      return writer.finish();
    }
  }

  static Operation load(List<List<Object>> rows, boolean overwrite) {
    return new Operation(overwrite ? "overwrite" : "load") {
      @Override
      void run(Table table) {
        transact(
            table,
            transaction -> {
              Load load =
                  new Load(transaction)
                      .overwriting(
                          overwrite ? Overwrite.Whole.WRITTEN_PARTITIONS : Overwrite.Whole.NOTHING);
              load.commit("LOAD", List.of(write(load.plan(), rows)));
            });
      }

      @Override
      Set<List<Object>> apply(List<Set<List<Object>>> versions) {
        Set<List<Object>> after = newest(versions);
        after.removeIf(
            old -> overwrite && rows.stream().anyMatch(row -> row.get(2).equals(old.get(2))));
        after.addAll(rows);
        return after;
      }

      @Override
      boolean mustCommit(List<Set<List<Object>>> versions) {
        return true;
      }
    };
  }

  /** Deletes or updates the rows whose ids lie in a range. */
  static Operation change(RowChange.Kind kind, long from, long to) {
    Filter filter = TestTables.between(from, to);
    UnaryOperator<List<Object>> updated =
        row -> List.of(row.get(0), (Long) row.get(1) + 1, row.get(2));
    return new Operation(kind + " " + from + " to " + to) {
      @Override
      void run(Table table) {
        transact(
            table,
            transaction -> {
              RowChange change = new RowChange(transaction, kind);
              if (kind == RowChange.Kind.DELETE) {
                change.deleteWhere(filter, TASKS);
                return;
              }
              Schema addressed =
                  new Schema(
                      Stream.concat(SCHEMA.fields().stream(), Stream.of(RowAddresses.COLUMN))
                          .toList());
              List<List<Object>> found =
                  PlainRows.drain(
                      table.reader().scan(transaction.begin()).where(filter).read(addressed));
              RowSet old = new RowSet();
              found.forEach(row -> old.add((Long) row.get(3)));
              change.commit(
                  old, List.of(write(change.plan(), found.stream().map(updated).toList())));
            });
      }

      private List<List<Object>> matched(List<Set<List<Object>>> versions) {
        return versions.get((int) begin).stream()
            .filter(row -> (Long) row.get(0) >= from && (Long) row.get(0) < to)
            .toList();
      }

      @Override
      Set<List<Object>> apply(List<Set<List<Object>>> versions) {
        Set<List<Object>> after = newest(versions);
        assertThat(after)
            .as("the rows that %s read, when it commits", this)
            .containsAll(matched(versions));
        matched(versions).forEach(after::remove);
        if (kind != RowChange.Kind.DELETE) {
          matched(versions).stream().map(updated).forEach(after::add);
        }
        return after;
      }

      @Override
      boolean mustCommit(List<Set<List<Object>>> versions) {
        return !matched(versions).isEmpty();
      }
    };
  }

  static Operation restore(int versionsBack) {
    return new Operation("restore") {
      @Override
      void run(Table table) {
        begin = Math.max(0, table.snapshot().version() - versionsBack);
        new Segments(table).restore(table.log().at(begin));
      }

      @Override
      Set<List<Object>> apply(List<Set<List<Object>>> versions) {
        return versions.get((int) begin);
      }
    };
  }

  /** Work that may commit, and must change no row. */
  static Operation upkeep(String name, Consumer<Table> work) {
    return new Operation(name) {
      @Override
      void run(Table table) {
        work.accept(table);
      }

      @Override
      Set<List<Object>> apply(List<Set<List<Object>>> versions) {
        commits = 0;
        return newest(versions);
      }
    };
  }

  static Operation random(Random random, long firstNewId) {
    long from = random.nextInt(12);
    long to = from + 1 + random.nextInt(5);
    return switch (random.nextInt(12)) {
      case 0 -> load(rows(firstNewId, firstNewId + 3), false);
      case 1 -> load(rows(firstNewId, firstNewId + 1), random.nextBoolean());
      case 2, 3, 4 -> change(RowChange.Kind.DELETE, from, to);
      case 5, 6 -> change(RowChange.Kind.UPDATE, from, to);
      case 7 -> upkeep("major", table -> new Compactor(table, TASKS, Map.of()).major());
      case 8 -> upkeep("purge", table -> new Compactor(table, TASKS, Map.of()).purge());
      case 9 -> restore(1 + random.nextInt(3));
      case 10 -> upkeep("forced clean", table -> Cleaner.clean(table, TASKS, CleanOptions.FORCED));
      default ->
          upkeep(
              "clean",
              table ->
                  Cleaner.clean(
                      table, TASKS, new CleanOptions(false, false, Optional.of(Duration.ZERO))));
    };
  }
}
