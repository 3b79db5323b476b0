package io.carbyne.tpch;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;

/** A generated table that every store of a benchmark loads from the same CSV file. */
public interface CsvTable {
  String name();

  List<String> columnNames();

  /** The columns as CREATE TABLE lists them: {@code r_regionkey bigint, r_name string, ...}. */
  String columnDdl();

  /** Cuts the table into parts that can be generated independently, each a few megabytes of CSV. */
  List<Supplier<CharSequence>> parts(double scale);

  default Path csvFile(Path folder) {
    return folder.resolve(name() + ".csv");
  }

  /**
   * Generates the table on all cores as one CSV file with a header, and returns that file. The file
   * appears atomically, once it is complete.
   */
  default Path writeCsv(Path folder, double scale) {
    if (!(scale > 0) || Double.isInfinite(scale)) {
      throw new IllegalArgumentException(
          "The scale is %s. Give a positive number; 1 makes about 1 GB.".formatted(scale));
    }
    Path file = csvFile(folder);
    try {
      CsvFiles.write(file, columnNames(), parts(scale));
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot write %s: %s".formatted(file, e), e);
    }
    return file;
  }

  /** A value as a field of CSV. Generated text holds commas, but never a quote or a line break. */
  static String field(String text) {
    return text.indexOf(',') < 0 ? text : '"' + text + '"';
  }
}
