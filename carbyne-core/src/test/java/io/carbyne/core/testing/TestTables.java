package io.carbyne.core.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import io.carbyne.core.catalog.Tables;
import io.carbyne.core.connect.Catalog;
import io.carbyne.core.connect.TableHandle;
import io.carbyne.core.connect.task.SortSpace;
import io.carbyne.core.manifest.ManifestPart;
import io.carbyne.core.meta.LoadResult;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.scan.TableScan;
import io.carbyne.core.txn.Load;
import io.carbyne.core.txn.RowChange;
import io.carbyne.core.txn.Table;
import io.carbyne.core.txn.Transaction;
import io.carbyne.core.write.TaskWriter;
import io.carbyne.core.write.WritePlan;
import io.carbyne.format.filter.Filter;
import io.carbyne.format.filter.Operator;
import io.carbyne.format.storage.LocalStorage;
import io.carbyne.format.testing.PlainRows;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Tables on local disk, written and read as plain rows. */
public final class TestTables {
  public static final Field ID = Field.of(1, "id", Type.BIGINT);
  public static final Schema IDS = Schema.of(ID);

  private TestTables() {}

  /** Opens the table with empty caches, as another process would. */
  public static Table open(Path folder) {
    return new Tables().at(LocalStorage.at(folder));
  }

  /** The same table, as a connector sees it. */
  public static TableHandle handle(Table table) {
    return new Catalog().table(table.storage());
  }

  public static Table create(Path parent, TableDefinition definition) {
    Table table = open(parent.resolve(UUID.randomUUID().toString()));
    table.create(definition);
    return table;
  }

  public static List<List<Object>> ids(long from, long to) {
    return LongStream.range(from, to).mapToObj(List::<Object>of).toList();
  }

  public static Load begin(Table table) {
    return new Load(table, table.snapshot());
  }

  public static ManifestPart write(Load load, List<List<Object>> rows) {
    return write(load.plan(), rows);
  }

  public static ManifestPart write(WritePlan plan, List<List<Object>> rows) {
    Path spills = Path.of(plan.storage().location()).resolveSibling("spills");
    try (TaskWriter writer = plan.newWriter(new SortSpace(1 << 20, spills))) {
      for (int from = 0; from < rows.size(); from += 1000) {
        List<List<Object>> some = rows.subList(from, Math.min(rows.size(), from + 1000));
        writer.write(PlainRows.toBatch(plan.definition().schema(), some));
      }
      return writer.finish();
    }
  }

  public static LoadResult commit(Load load, List<List<Object>> rows) {
    try {
      return load.commit("LOAD", List.of(write(load, rows)));
    } catch (RuntimeException e) {
      load.abort();
      throw e;
    }
  }

  public static LoadResult append(Table table, List<List<Object>> rows) {
    return commit(begin(table), rows);
  }

  /** The ids from one to before another. */
  public static Filter between(long from, long to) {
    return Filter.and(
        List.of(
            new Filter.Compare(ID.id(), Operator.GREATER_OR_EQUAL, Value.of(from)),
            new Filter.Compare(ID.id(), Operator.LESS, Value.of(to))));
  }

  public static long delete(Table table, Filter filter) {
    return Transaction.run(
        table,
        table.snapshot(),
        transaction ->
            new RowChange(transaction, RowChange.Kind.DELETE)
                .deleteWhere(filter, new LocalTasks(2, true)));
  }

  public static TableScan scan(Table table) {
    return table.reader().scan(table.snapshot());
  }

  public static List<List<Object>> rows(Table table) {
    return PlainRows.drain(scan(table).read(table.snapshot().definition().schema()));
  }

  /** Rows in no order, in a form that compares quickly. */
  public static Map<List<Object>, Long> bag(List<List<Object>> rows) {
    return rows.stream().collect(groupingBy(row -> row, Collectors.counting()));
  }

  /**
   * Deletes the first segment's data files from the disk, so that any scan that opens one fails.
   */
  public static void loseFirstSegment(Path folder) {
    Table table = open(folder);
    table
        .liveFiles(table.snapshot().liveSegments().get(0))
        .forEach(file -> table.storage().delete(file.path()));
  }

  public static List<Path> files(Table table) {
    try (Stream<Path> all = Files.walk(Path.of(table.storage().location()))) {
      return all.filter(Files::isRegularFile).sorted().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Starts a class's main method in a JVM of its own. */
  public static Process start(Class<?> main, String heap, String... arguments) throws IOException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    List<String> command =
        new ArrayList<>(
            List.of(
                java,
                "-Xmx" + heap,
                "-XX:-UsePerfData",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()));
    command.addAll(List.of(arguments));
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    // The JVM would announce these in the output that tests read.
    builder.environment().keySet().removeAll(Set.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS"));
    return builder.start();
  }

  public static void assertSucceeds(Process process) throws Exception {
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
  }
}
