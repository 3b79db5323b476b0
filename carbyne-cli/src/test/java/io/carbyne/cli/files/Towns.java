package io.carbyne.cli.files;

import io.carbyne.core.catalog.Tables;
import io.carbyne.core.connect.task.SortSpace;
import io.carbyne.core.meta.SchemaEditor;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.txn.Load;
import io.carbyne.core.txn.Segments;
import io.carbyne.core.txn.Table;
import io.carbyne.core.write.TaskWriter;
import io.carbyne.format.storage.LocalStorage;
import io.carbyne.format.storage.Storage;
import io.carbyne.format.testing.PlainRows;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** A table of two segments, {1 Oslo, 2 NULL} and {3 Lima}, written with no Spark. */
final class Towns {
  private static final Schema SCHEMA =
      Schema.of(Field.of(1, "id", Type.BIGINT), Field.of(2, "town", Type.STRING));

  final Path folder;
  private final Table table;

  Towns(Path warehouse) {
    this(warehouse, LocalStorage.at(warehouse.resolve("towns")));
  }

  /** The table is in the storage, and only spills go to the folder. */
  Towns(Path warehouse, Storage storage) {
    folder = warehouse.resolve("towns");
    table = new Tables().at(storage);
    table.create(TableDefinition.of(SCHEMA).withProperties(Map.of("SORT_COLUMNS", "id")));
    append(List.of(Arrays.asList(2L, null), List.of(1L, Value.of("Oslo"))));
    append(List.of(List.of(3L, Value.of("Lima"))));
  }

  void append(List<List<Object>> rows) {
    Load load = new Load(table, table.snapshot());
    SortSpace space = new SortSpace(1 << 20, folder.resolveSibling("spills"));
    try (TaskWriter writer = load.plan().newWriter(space)) {
      writer.write(PlainRows.toBatch(SCHEMA, rows));
      load.commit("LOAD", List.of(writer.finish()));
    }
  }

  Path firstFile() {
    return folder.resolve(firstPath());
  }

  String firstPath() {
    return table.liveFiles(table.snapshot().liveSegments().get(0)).get(0).path();
  }

  void deleteSegments(String... ids) {
    new Segments(table).deleteByIds(List.of(ids));
  }

  void alter(Consumer<SchemaEditor> change) {
    table.commit(
        "ALTER",
        draft -> {
          SchemaEditor editor = new SchemaEditor(draft.base().definition());
          change.accept(editor);
          draft.define(editor.definition());
        });
  }
}
