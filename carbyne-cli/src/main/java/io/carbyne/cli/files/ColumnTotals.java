package io.carbyne.cli.files;

import static java.util.stream.Collectors.joining;

import io.carbyne.cli.output.Format;
import io.carbyne.format.storage.FileLayout;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import java.io.IOException;
import java.io.Writer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The bytes and encodings of each field, summed over data files. */
final class ColumnTotals {
  private final Map<Integer, Total> totalsById = new LinkedHashMap<>();

  ColumnTotals(Schema schema) {
    schema.fields().forEach(field -> register(field, field.name()));
  }

  private void register(Field field, String path) {
    totalsById.put(field.id(), new Total(path, field.type().toString()));
    field.type().children().forEach(child -> register(child, path + "." + child.name()));
  }

  void add(FileLayout file) {
    for (FileLayout.Column column : file.columns()) {
      totalsById
          .computeIfAbsent(
              column.id(), id -> new Total(column.path() + " (dropped)", column.type()))
          .add(column);
    }
  }

  void print(Writer out) throws IOException {
    Format.TABLE.print(
        List.of("column", "type", "bytes", "plain bytes", "nulls", "encodings (pages)"),
        totalsById.values().stream().map(Total::row).iterator(),
        out);
  }

  private static final class Total {
    private final String path;
    private final String type;
    private final Map<String, Integer> pagesByEncoding = new TreeMap<>();
    private long storedBytes;
    private long plainBytes;
    private long nullCount;

    Total(String path, String type) {
      this.path = path;
      this.type = type;
    }

    void add(FileLayout.Column column) {
      storedBytes += column.storedBytes();
      plainBytes += column.plainBytes();
      nullCount += column.nullCount();
      column.encodings().forEach((name, pages) -> pagesByEncoding.merge(name, pages, Integer::sum));
    }

    List<Object> row() {
      String encodings =
          pagesByEncoding.entrySet().stream()
              .sorted(Map.Entry.<String, Integer>comparingByValue().reversed())
              .map(entry -> "%s (%s)".formatted(entry.getKey(), entry.getValue()))
              .collect(joining("\n"));
      return List.of(path, type, storedBytes, plainBytes, nullCount, encodings);
    }
  }
}
