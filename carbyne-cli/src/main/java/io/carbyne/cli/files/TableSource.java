package io.carbyne.cli.files;

import static java.util.stream.Collectors.joining;

import io.carbyne.cli.console.ByteSize;
import io.carbyne.cli.console.Console;
import io.carbyne.cli.output.Format;
import io.carbyne.core.connect.Catalog;
import io.carbyne.core.connect.DataFileHandle;
import io.carbyne.core.connect.Planner;
import io.carbyne.core.connect.TableHandle;
import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.meta.DataFile;
import io.carbyne.core.meta.PartitionField;
import io.carbyne.core.meta.Segment;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.storage.Storage;
import io.carbyne.format.type.Schema;
import io.carbyne.format.vector.BatchReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** A table's live segments, read with its current column names and types. */
final class TableSource implements Source {
  private static final int MAX_SUGGESTIONS = 10;

  private final TableHandle table;
  private final Snapshot snapshot;

  TableSource(Place folder) {
    table = existing(folder);
    snapshot = table.snapshot();
  }

  static TableHandle existing(Place folder) {
    Catalog catalog = new Catalog();
    Storage storage = folder.asFolder();
    TableHandle table = catalog.table(storage);
    if (!table.exists()) {
      throw notATable(
          folder,
          storage.list("").stream()
              .filter(name -> !storage.list(name).isEmpty())
              .filter(name -> catalog.table(storage.child(name)).exists())
              .sorted()
              .toList());
    }
    return table;
  }

  private static CarbyneException notATable(Place folder, List<String> tablesInside) {
    String remedy =
        tablesInside.isEmpty()
            ? "Give a data file, or a folder that holds a _log."
            : tablesInside.stream()
                .limit(MAX_SUGGESTIONS)
                .collect(joining(", ", "Give a table inside it, such as: ", ""));
    return new CarbyneException(
        ErrorCode.NOT_FOUND, "%s is not a Carbyne table. %s".formatted(folder, remedy));
  }

  @Override
  public Schema schema() {
    return snapshot.definition().schema();
  }

  @Override
  public BatchReader read(Schema projection) {
    return new Planner(Tasks.IN_THREAD).read(table.scan(snapshot).select(projection));
  }

  @Override
  public void describe(Console console, ColumnTotals totals) throws IOException {
    Segment.Totals total = Segment.Totals.ZERO;
    List<List<?>> rows = new ArrayList<>();
    for (Segment segment : snapshot.liveSegments()) {
      int blocklets = 0;
      for (DataFile file : table.files(segment)) {
        totals.add(DataFileHandle.layoutOf(table, file));
        blocklets += file.blocklets().size();
      }
      Segment.Totals live = segment.live();
      rows.add(List.of(segment.id(), live.files(), blocklets, live.rows(), live.bytes()));
      total = total.plus(live);
    }
    console.print("Table version: " + snapshot.version());
    console.print("Rows: " + total.rows());
    console.print("Size: " + new ByteSize(total.bytes()));
    describeDefinition(console, snapshot.definition());
    console.print("");
    Format.TABLE.print(
        List.of("segment", "files", "blocklets", "rows", "bytes"), rows.iterator(), console.out());
  }

  private static void describeDefinition(Console console, TableDefinition definition) {
    if (!definition.partitioning().isEmpty()) {
      console.print(
          definition.partitioning().stream()
              .map(PartitionField::name)
              .collect(joining(", ", "Partitioned by: ", "")));
    }
    definition.describeProperties().forEach((key, value) -> console.print(key + ": " + value));
  }
}
