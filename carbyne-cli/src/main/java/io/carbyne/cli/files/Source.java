package io.carbyne.cli.files;

import io.carbyne.cli.console.Console;
import io.carbyne.core.connect.DataFileHandle;
import io.carbyne.format.type.Schema;
import io.carbyne.format.vector.BatchReader;
import java.io.IOException;

/** A data file, or a table at its newest version. */
interface Source {
  static Source open(Place place) throws IOException {
    return place
        .asFile()
        .<Source>map(file -> new FileSource(new DataFileHandle(file.folder(), file.name())))
        .orElseGet(() -> new TableSource(place));
  }

  Schema schema();

  BatchReader read(Schema projection);

  /** Prints how the rows are laid out, and adds each data file's columns to the totals. */
  void describe(Console console, ColumnTotals totals) throws IOException;
}
