package io.carbyne.tags;

import static java.util.Objects.requireNonNullElse;

import io.carbyne.cli.console.Console;
import io.carbyne.cli.console.Progress;
import io.carbyne.cli.files.Place;
import io.carbyne.core.connect.TableHandle;
import io.carbyne.format.CarbyneException;
import io.carbyne.hbase.TagStore;
import io.carbyne.hbase.client.Store;
import io.carbyne.tags.sync.Sync;
import io.carbyne.tags.sync.TagColumns;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.hbase.client.Connection;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Syncs a store with a table's newest version, once or periodically. */
@Command(
    name = "sync",
    description = "Bring the store up to date with a table, creating it if need be.",
    footer = {
      "  carbyne tags sync spark-warehouse/users",
      "  carbyne tags sync hdfs://nn/users --zookeeper zk1:2181 --every 60"
    })
final class SyncCommand implements Callable<Integer> {
  private final Console console;

  @Mixin final Place path = new Place();
  @Mixin final StoreOptions storeOptions = new StoreOptions();

  @Option(names = "--uid", paramLabel = "COLUMN", description = "The user's id (default: uid).")
  String uid = "uid";

  @Option(
      names = "--columns",
      split = ",",
      paramLabel = "NAME",
      description = "Make tags of only these.")
  List<String> columns = new ArrayList<>();

  @Option(names = "--replace", description = "Copy everything anew, whatever the store holds.")
  boolean replaces;

  @Option(names = "--every", paramLabel = "SECONDS", description = "Go on, with such pauses.")
  @Nullable Integer pauseSeconds;

  @Option(names = "--partitions", paramLabel = "N", description = "For a new store (default: 32).")
  @Nullable Integer partitions;

  @Option(
      names = "--coprocessor-jar",
      paramLabel = "URI",
      description = "Installs or replaces the jar, unless it is on HBase's class path.")
  @Nullable String coprocessorJar;

  SyncCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (pauseSeconds != null && pauseSeconds < 1) {
      throw CarbyneException.invalid("--every is %s. Give 1 or more.", pauseSeconds);
    }
    TableHandle table = path.asTable();
    TagColumns.Choice choice = new TagColumns.Choice(uid, columns);
    choice
        .in(table.snapshot().definition())
        .skipped()
        .forEach(
            column ->
                console.tell(
                    "Column %s is left out, since %s makes no tags."
                        .formatted(column.name(), column.type())));
    try (Connection connection = storeOptions.connect()) {
      TagStore.create(
          connection,
          storeOptions.name,
          requireNonNullElse(partitions, TagStore.DEFAULT_PARTITIONS),
          coprocessorJar);
      try (Store store = Store.open(connection, storeOptions.name)) {
        if (partitions != null && partitions != store.partitioning().count()) {
          throw CarbyneException.invalid(
              "The store %s has %s partitions, which cannot be changed. Leave out --partitions, or name a new store.",
              storeOptions.name, store.partitioning().count());
        }
        Sync sync = new Sync(table, choice, store);
        console.print(run(sync, replaces).toString());
        while (pauseSeconds != null) {
          TimeUnit.SECONDS.sleep(pauseSeconds);
          Sync.Outcome outcome = run(sync, false);
          if (!outcome.wasUpToDate()) {
            console.print(outcome.toString());
          }
        }
      }
    }
    return 0;
  }

  private Sync.Outcome run(Sync sync, boolean copyAll) {
    return Progress.during(
        console,
        () -> "Synced %,d users".formatted(sync.progress()),
        () -> {
          try {
            return sync.run(copyAll);
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }
}
