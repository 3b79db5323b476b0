package io.carbyne.trino;

import io.carbyne.core.catalog.Tables;
import io.carbyne.core.connect.Warehouse;
import io.carbyne.core.connect.task.SortSpace;
import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.txn.Load;
import io.carbyne.core.txn.Table;
import io.carbyne.core.write.TaskWriter;
import io.carbyne.format.storage.LocalStorage;
import io.carbyne.format.storage.Storage;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.load.csv.CsvOptions;
import io.carbyne.load.csv.CsvPlanner;
import io.carbyne.load.csv.CsvSplit;
import io.carbyne.load.source.BadRecordAction;
import io.carbyne.load.source.SourceFile;
import io.carbyne.tpch.Tpch;
import io.carbyne.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Loads TPC-H with no engine, in the generator's order, into a schema {@code tpch}. */
final class TpchTables {
  private static final Map<String, Type> TYPES =
      Map.of(
          "bigint",
          Type.BIGINT,
          "int",
          Type.INT,
          "decimal(15,2)",
          Type.decimal(15, 2),
          "date",
          Type.DATE,
          "string",
          Type.STRING);

  private record Csv(String name, long length) implements SourceFile {
    @Override
    public boolean compressed() {
      return false;
    }

    @Override
    public InputStream open(long offset) throws IOException {
      InputStream in = Files.newInputStream(Path.of(name));
      in.skipNBytes(offset);
      return in;
    }
  }

  private TpchTables() {}

  static void load(Path folder, double scale) throws IOException {
    Storage root = LocalStorage.at(folder);
    Warehouse warehouse = new Warehouse(root, LocalStorage::new);
    warehouse.createDatabase("tpch", root.child("tpch.db"));
    for (TpchTable source : Tpch.tables()) {
      List<Field> fields = new ArrayList<>();
      for (String column : source.columnDdl().split(", ", -1)) {
        String[] words = column.split(" ", 2);
        fields.add(Field.of(fields.size() + 1, words[0], TYPES.get(words[1])));
      }
      Path csv = source.writeCsv(folder, scale);
      load(new Tables().at(warehouse.defaultPlace("tpch", source.name())), new Schema(fields), csv);
      Files.delete(csv);
    }
  }

  static void load(Table table, Schema schema, Path csv) throws IOException {
    Load load =
        new Load(
            table, table.exists() ? table.snapshot() : table.create(TableDefinition.of(schema)));
    List<SourceFile> files = List.of(new Csv(csv.toString(), Files.size(csv)));
    try (TaskWriter writer = load.plan().newWriter(SortSpace.shareOfHeap(1, csv.getParent()))) {
      for (CsvSplit split :
          CsvPlanner.plan(
              files, schema, CsvOptions.parse(Map.of(), ZoneOffset.UTC), Tasks.IN_THREAD)) {
        split.open(BadRecordAction.FAIL, bad -> {}).forEach(writer::write);
      }
      load.commit("LOAD", List.of(writer.finish()));
    }
  }
}
