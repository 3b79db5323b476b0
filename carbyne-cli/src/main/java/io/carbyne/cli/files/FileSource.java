package io.carbyne.cli.files;

import io.carbyne.cli.console.ByteSize;
import io.carbyne.cli.console.Console;
import io.carbyne.cli.output.Format;
import io.carbyne.core.connect.DataFileHandle;
import io.carbyne.format.storage.FileLayout;
import io.carbyne.format.type.Schema;
import io.carbyne.format.vector.BatchReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** One data file, under the names and types that it was written with. */
final class FileSource implements Source {
  private final DataFileHandle file;
  private final Schema schema;

  FileSource(DataFileHandle file) {
    this.file = file;
    this.schema = file.schema();
  }

  @Override
  public Schema schema() {
    return schema;
  }

  @Override
  public BatchReader read(Schema projection) {
    return file.read(schema, projection);
  }

  @Override
  public void describe(Console console, ColumnTotals totals) throws IOException {
    FileLayout layout = file.layout();
    totals.add(layout);
    long rowCount = layout.blocklets().stream().mapToLong(FileLayout.Blocklet::rowCount).sum();
    console.print("Format version: " + layout.formatVersion());
    console.print("Rows: " + rowCount);
    console.print("Size: " + new ByteSize(file.length()) + "\n");

    List<List<?>> rows = new ArrayList<>();
    for (FileLayout.Blocklet each : layout.blocklets()) {
      rows.add(List.of(rows.size(), each.rowCount(), each.pageCount(), each.storedBytes()));
    }
    Format.TABLE.print(
        List.of("blocklet", "rows", "pages", "bytes"), rows.iterator(), console.out());
  }
}
