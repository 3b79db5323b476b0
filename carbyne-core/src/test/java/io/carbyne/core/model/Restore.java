package io.carbyne.core.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.txn.Segments;
import io.carbyne.core.txn.Table;
import io.carbyne.format.ErrorCode;
import java.util.HashSet;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Goes back some versions. Tags, labels, field ids and the marks of streams stay as they are. */
final class Restore extends Operation {
  private final ToLongFunction<Snapshot> target;
  private long number;
  private @Nullable Version past;

  private Restore(ToLongFunction<Snapshot> target) {
    this.target = target;
  }

  static Restore back(int versions) {
    return new Restore(newest -> Math.max(0, newest.version() - versions));
  }

  /** Goes back to a tag's version, or nowhere if there is no such tag. */
  static Restore toTag(String name) {
    return new Restore(
        newest ->
            newest.tags().containsKey(name) ? newest.tags().get(name).version() : newest.version());
  }

  @Override
  void run(Table table, Model model) {
    number = target.applyAsLong(table.snapshot());
    Snapshot snapshot = table.log().at(number);
    past = model.versionOf(snapshot);
    new Segments(table).restore(snapshot);
  }

  @Override
  void apply(Version next) {
    assertThat(next.descendsFrom(past)).as("%s is this table's", past).isTrue();
    if (!next.tableId.equals(past.tableId)) {
      next.labels.addAll(past.labels);
    }
    next.tableId = past.tableId;
    next.columns = past.columns;
    next.keyed = past.keyed;
    next.rows = new HashSet<>(past.rows);
    next.dataMaps = new HashSet<>(past.dataMaps);
    next.lastRestore = next.number;
  }

  @Override
  boolean maySkipIn(Version version) {
    return version.rows.equals(past.rows)
        && version.columns.equals(past.columns)
        && version.dataMaps.equals(past.dataMaps);
  }

  @Override
  @Nullable ErrorCode refusalIn(Version version) {
    return version.keeps(number) ? null : ErrorCode.VERSION_EXPIRED;
  }
}
