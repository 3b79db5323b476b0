package io.carbyne.core.model;

import io.carbyne.core.maintain.Cleaner;
import io.carbyne.core.maintain.Compactor;
import io.carbyne.core.meta.CleanOptions;
import io.carbyne.core.meta.DataMap;
import io.carbyne.core.meta.Partition;
import io.carbyne.core.meta.PrimaryKey;
import io.carbyne.core.meta.SchemaEditor;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.model.Columns.Extra;
import io.carbyne.core.model.Version.Mark;
import io.carbyne.core.stream.NamedStreams;
import io.carbyne.core.txn.Alteration;
import io.carbyne.core.txn.DataMaps;
import io.carbyne.core.txn.Partitions;
import io.carbyne.core.txn.Segments;
import io.carbyne.core.txn.Table;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.filter.Filter;
import io.carbyne.format.filter.Operator;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The operations that write no rows, and are worked out on whichever version is the newest. */
final class Statements {
  static final String INDEX = "by_amount";
  static final String PRE_AGGREGATE = "totals";

  private Statements() {}

  /** An operation whose effect is a function of the version before it. */
  private static class Statement extends Operation {
    private final Consumer<Table> real;
    private final Consumer<Version> modelled;

    Statement(Consumer<Table> real, Consumer<Version> modelled) {
      this.real = real;
      this.modelled = modelled;
    }

    @Override
    void run(Table table, Model model) {
      real.accept(table);
    }

    @Override
    void apply(Version next) {
      modelled.accept(next);
    }

    @Override
    boolean maySkipIn(Version version) {
      Version next = version.next();
      apply(next);
      return next.rows.equals(version.rows)
          && next.columns.equals(version.columns)
          && next.marks.equals(version.marks)
          && next.dataMaps.equals(version.dataMaps);
    }
  }

  static Operation truncate() {
    return new Statement(table -> new Segments(table).truncate(), next -> next.rows.clear());
  }

  static Operation dropPartition(long part) {
    Predicate<Partition> chosen = Partition.having(Map.of(0, Optional.of(Value.of(part))));
    return new Statement(
        table -> new Partitions(table).drop(definition -> chosen),
        next -> next.rows.removeIf(row -> row.part() == part));
  }

  static Operation addKey() {
    return new Statement(
        table ->
            Alteration.run(table, base -> base.definition().withProperty(PrimaryKey.COLUMNS, "id")),
        next -> next.keyed = true) {
      @Override
      boolean maySkipIn(Version version) {
        return version.keyed;
      }
    };
  }

  static Operation addColumn(@Nullable Long initial) {
    return alter(
        (editor, base) -> {
          if (extraName(base).isEmpty()) {
            Field field = new Extra(base.nextFieldId(), "extra", initial).field();
            editor.add(List.of(), field, initial == null ? null : Value.of(initial.longValue()));
          }
        },
        next ->
            next.columns.extra() == null
                ? next.columns.with(new Extra(next.nextFieldId, "extra", initial))
                : next.columns);
  }

  static Operation renameColumn() {
    return alter(
        (editor, base) -> extraName(base).ifPresent(name -> editor.rename(List.of(name), name + 2)),
        next -> {
          Extra old = next.columns.extra();
          return next.columns.with(
              old == null ? null : new Extra(old.id(), old.name() + 2, old.initial()));
        });
  }

  static Operation dropColumn() {
    return alter(
        (editor, base) -> extraName(base).ifPresent(name -> editor.drop(List.of(name))),
        next -> next.columns.with(null));
  }

  static Operation widenColumn() {
    return alter(
        (editor, base) -> editor.widen(List.of("amount"), Type.DOUBLE),
        next -> new Columns(next.columns.firstId(), true, next.columns.extra()));
  }

  private static Optional<String> extraName(Snapshot snapshot) {
    return snapshot.definition().schema().fields().stream().skip(3).map(Field::name).findAny();
  }

  private static Operation alter(
      BiConsumer<SchemaEditor, Snapshot> edit, Function<Version, Columns> columnsAfter) {
    return new Statement(
        table ->
            table.commit(
                "ALTER TABLE",
                draft -> {
                  SchemaEditor editor = new SchemaEditor(draft.base().definition());
                  edit.accept(editor, draft.base());
                  draft.define(editor.definition());
                }),
        next -> next.alter(columnsAfter.apply(next)));
  }

  static Operation createIndex(String kind, boolean deferred) {
    List<String> columns = List.of("amount", "id");
    return createDataMap(
        INDEX,
        (table, seen) ->
            table.reader().indexes().define(seen, INDEX, kind, columns, Map.of(), deferred));
  }

  static Operation createPreAggregate(boolean deferred) {
    return createDataMap(
        PRE_AGGREGATE, (table, seen) -> TotalsQuery.preAggregate(seen, PRE_AGGREGATE, deferred));
  }

  private static Operation createDataMap(String name, BiFunction<Table, Snapshot, DataMap> define) {
    return new Operation() {
      private Version seen = Version.NO_TABLE;

      @Override
      void run(Table table, Model model) {
        Snapshot snapshot = table.snapshot();
        seen = model.versionOf(snapshot);
        new DataMaps(table).create(snapshot, define.apply(table, snapshot), false);
      }

      @Override
      void apply(Version next) {
        next.dataMaps.add(name);
      }

      @Override
      @Nullable ErrorCode refusalIn(Version version) {
        if (version.dataMaps.contains(name)) {
          return ErrorCode.ALREADY_EXISTS;
        }
        boolean sameColumns =
            version.tableId.equals(seen.tableId)
                && version.columns.widened() == seen.columns.widened();
        return sameColumns ? null : ErrorCode.COMMIT_CONFLICT;
      }
    };
  }

  static Operation rebuildDataMap(String name) {
    return new Statement(table -> new DataMaps(table).rebuild(name), next -> {}) {
      @Override
      @Nullable ErrorCode refusalIn(Version version) {
        return version.dataMaps.contains(name) ? null : ErrorCode.INVALID_ARGUMENT;
      }
    };
  }

  static Operation dropDataMap(String name) {
    return new Statement(
        table -> new DataMaps(table).drop(name, true), next -> next.dataMaps.remove(name));
  }

  static Operation startStream() {
    return new Statement(
        table -> new NamedStreams(table).start(StreamBatch.STREAM, "topic"),
        next -> {
          next.marks.putIfAbsent(StreamBatch.STREAM, new Mark(0, null, 0));
          renewStream(next);
        });
  }

  static Operation stopStreams() {
    return new Statement(table -> new NamedStreams(table).stopAll(), Statements::renewStream);
  }

  private static void renewStream(Version next) {
    next.marks.computeIfPresent(
        StreamBatch.STREAM, (name, mark) -> new Mark(next.number, mark.last(), mark.rows()));
  }

  static Operation dropStream() {
    return new Statement(
        table -> new NamedStreams(table).drop(StreamBatch.STREAM),
        next -> next.marks.remove(StreamBatch.STREAM)) {
      /** The stream's folder is deleted after the commit, which can fail too. */
      @Override
      boolean isAtomic() {
        return false;
      }
    };
  }

  /** A compaction, which may commit many times and must change nothing in the model. */
  static Operation compact(Consumer<Compactor> work) {
    return new Statement(
        table -> work.accept(new Compactor(table, Operation.TASKS, Map.of())), next -> {}) {
      @Override
      boolean isAtomic() {
        return false;
      }
    };
  }

  /** Every load spans both partitions, so this takes only some files of each segment. */
  static Operation optimizePartition(long part) {
    return compact(
        compactor -> {
          int column = compactor.table().snapshot().definition().column("part").id();
          compactor.optimize(new Filter.Compare(column, Operator.EQUAL, Value.of(part)));
        });
  }

  static Operation clean(CleanOptions options) {
    return new Statement(table -> Cleaner.clean(table, Operation.TASKS, options), next -> {}) {
      @Override
      boolean isAtomic() {
        return false;
      }

      @Override
      boolean cleans() {
        return true;
      }
    };
  }
}
