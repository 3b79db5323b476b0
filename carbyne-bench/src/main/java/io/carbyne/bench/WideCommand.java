package io.carbyne.bench;

import io.carbyne.cli.console.Console;
import io.carbyne.cli.race.RaceSpark;
import io.carbyne.cli.race.Scoreboard;
import io.carbyne.core.catalog.Tables;
import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.txn.Load;
import io.carbyne.core.txn.Table;
import io.carbyne.core.write.TaskWriter;
import io.carbyne.format.storage.LocalStorage;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.LongVector;
import io.carbyne.format.vector.Vector;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "wide",
    description =
        "Three columns of 2,000, and of a table that has no others: 500,000 rows at scale 1.")
final class WideCommand implements Callable<Integer> {
  private static final int ROWS_PER_SCALE = 500_000;
  private static final int COLUMNS = 2000;
  private static final int BATCH_ROWS = 250;
  private static final List<Integer> READ = List.of(2, 1000, 1999);
  private static final String QUERY = "SELECT sum(c2), sum(length(c1000)) FROM %s WHERE c1999 < %s";

  private final Console console;

  @Mixin final RaceOptions options = new RaceOptions(30, 31);

  WideCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() {
    RaceSpark spark = options.startSpark(console);
    spark.execute("USE spark_catalog.default");
    write(spark, "narrow", READ);
    write(spark, "wide", IntStream.rangeClosed(1, COLUMNS).boxed().toList());
    console.clearStatus();
    if (!spark
        .query(QUERY.formatted("narrow", 500))
        .equals(spark.query(QUERY.formatted("wide", 500)))) {
      throw new IllegalStateException("The two tables disagree");
    }
    List<String> names = List.of("narrow", "wide");
    print(
        "A query in Spark",
        names.stream()
            .<IntConsumer>map(name -> round -> spark.query(QUERY.formatted(name, 500 + round)))
            .toList());
    print("The scan alone", names.stream().map(name -> scan(table(spark, name))).toList());
    return 0;
  }

  private void print(String label, List<IntConsumer> tasks) {
    List<Double> seconds = options.turns().medians(tasks);
    console.print(
        String.format(
            Locale.ROOT,
            "%-18s narrow %10s, wide %10s: %.2f times as long",
            label,
            Scoreboard.millis(seconds.get(0)),
            Scoreboard.millis(seconds.get(1)),
            seconds.get(1) / seconds.get(0)));
  }

  private static IntConsumer scan(Table table) {
    return round -> table.reader().scan(table.snapshot()).read(schema(READ)).forEach(batch -> {});
  }

  private static Table table(RaceSpark spark, String name) {
    return new Tables().at(LocalStorage.at(spark.warehouse().resolve(name)));
  }

  private static Schema schema(List<Integer> ids) {
    return new Schema(
        ids.stream()
            .map(id -> Field.of(id, "c" + id, id % 10 == 0 ? Type.STRING : Type.BIGINT))
            .toList());
  }

  private void write(RaceSpark spark, String name, List<Integer> ids) {
    Table table = table(spark, name);
    if (table.exists()
        && !table.snapshot().liveSegments().isEmpty()
        && !options.reloads(Store.CARBYNE)) {
      return;
    }
    console.showStatus("Writing the %s table".formatted(name));
    table.drop();
    Schema schema = schema(ids);
    Load load = new Load(table, table.create(TableDefinition.of(schema)));
    List<SplittableRandom> randoms = ids.stream().map(id -> new SplittableRandom(id)).toList();
    List<Value> words =
        IntStream.range(0, 1000).mapToObj(word -> Value.of("word " + word)).toList();
    List<Vector> columns = Batch.newColumns(schema);
    try (TaskWriter writer = load.plan().newWriter(Tasks.IN_THREAD.scratch().space())) {
      for (long written = 0; written < ROWS_PER_SCALE * options.scale; written += BATCH_ROWS) {
        for (int i = 0; i < columns.size(); i++) {
          Vector column = columns.get(i);
          column.clear();
          for (int row = 0; row < BATCH_ROWS; row++) {
            int number = randoms.get(i).nextInt(words.size());
            column.appendValue(column instanceof LongVector ? Value.of(number) : words.get(number));
          }
        }
        writer.write(new Batch(columns, BATCH_ROWS));
      }
      load.commit("LOAD DATA", List.of(writer.finish()));
    }
  }
}
