package io.carbyne.cli.race;

import io.carbyne.format.CarbyneException;
import io.carbyne.tpch.CsvTable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Some generated tables, and how every contender lays them out.
 *
 * @param name a plain SQL name
 */
public record Dataset(String name, Path csvFolder, List<? extends CsvTable> tables, Tuning tuning) {
  private static final String PATTERN_CHARACTERS = ",*?[]{}\\";

  public Dataset {
    csvFolder = csvFolder.toAbsolutePath().normalize();
    if (csvFolder.toString().chars().anyMatch(c -> PATTERN_CHARACTERS.indexOf(c) >= 0)) {
      throw CarbyneException.invalid(
          "The loaders would read %s as a pattern. Choose a folder whose path has none of %s",
          csvFolder, PATTERN_CHARACTERS);
    }
  }

  public void generateMissingCsv(double scale) {
    for (CsvTable table : tables) {
      if (!Files.exists(csvFile(table))) {
        table.writeCsv(csvFolder, scale);
      }
    }
  }

  public Path csvFile(CsvTable table) {
    return table.csvFile(csvFolder);
  }

  public long csvBytes() {
    return tables.stream().mapToLong(table -> csvFile(table).toFile().length()).sum();
  }

  public List<String> sortColumns(CsvTable table) {
    return tuning.sortColumns().stream().filter(table.columnNames()::contains).toList();
  }

  public List<String> lookupColumns(CsvTable table) {
    return tuning.lookupColumns().stream().filter(table.columnNames()::contains).toList();
  }
}
