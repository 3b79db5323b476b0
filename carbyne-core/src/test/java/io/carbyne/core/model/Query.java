package io.carbyne.core.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.txn.Table;
import io.carbyne.format.ErrorCode;
import org.jspecify.annotations.Nullable;

/** Reads the table while others write. It must see one whole version, and no stale one. */
final class Query extends Operation {
  private long number = Long.MAX_VALUE;

  @Override
  void run(Table table, Model model) {
    int start = model.now();
    Snapshot snapshot = table.snapshot();
    Version version = model.versionOf(snapshot);
    number = version.number;
    assertThat(model.since(start)).as("the versions while the query began").contains(version);
    Checks.answers(table, snapshot, version, model.tally());
  }

  @Override
  void apply(Version next) {
    throw new AssertionError("A query makes no version");
  }

  @Override
  boolean maySkipIn(Version version) {
    return true;
  }

  /** A clean-up that passes the query's version may take its files. */
  @Override
  @Nullable ErrorCode refusalIn(Version version) {
    return number < version.horizon ? ErrorCode.NOT_FOUND : null;
  }
}
