package io.carbyne.core.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.txn.Table;
import io.carbyne.core.txn.Tags;
import io.carbyne.format.ErrorCode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The operations that create, drop and read tags. */
final class Tagging {
  static final List<String> NAMES = List.of("audit", "release");

  private Tagging() {}

  static Operation create(String name, int versionsBack) {
    return new Operation() {
      private long number = Long.MAX_VALUE;
      private Version tagged = Version.NO_TABLE;

      @Override
      void run(Table table, Model model) {
        number = Math.max(0, table.snapshot().version() - versionsBack);
        Snapshot snapshot = table.log().at(number);
        tagged = model.versionOf(snapshot);
        new Tags(table).create(name, snapshot, false);
      }

      @Override
      void apply(Version next) {
        assertThat(next.descendsFrom(tagged)).as("%s is this table's", tagged).isTrue();
        next.tags.put(name, tagged);
      }

      @Override
      @Nullable ErrorCode refusalIn(Version version) {
        if (tagged.exists() && version.tags.containsKey(name)) {
          return ErrorCode.ALREADY_EXISTS;
        }
        return version.keeps(number) ? null : ErrorCode.VERSION_EXPIRED;
      }
    };
  }

  static Operation drop(String name) {
    return new Operation() {
      @Override
      void run(Table table, Model model) {
        new Tags(table).drop(name, true);
      }

      @Override
      void apply(Version next) {
        assertThat(next.tags.remove(name)).isNotNull();
      }

      @Override
      boolean maySkipIn(Version version) {
        return !version.tags.containsKey(name);
      }
    };
  }

  /** Reads a tag while others write and clean. It may fail only if the tag goes. */
  static Operation read(String name) {
    return new Operation() {
      @Override
      void run(Table table, Model model) {
        int start = model.now();
        Snapshot snapshot = table.log().tagged(name);
        Version version = model.versionOf(snapshot);
        assertThat(model.since(start)).anyMatch(seen -> version.equals(seen.tags.get(name)));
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

      @Override
      @Nullable ErrorCode refusalIn(Version version) {
        return version.tags.containsKey(name) ? null : ErrorCode.NOT_FOUND;
      }
    };
  }
}
