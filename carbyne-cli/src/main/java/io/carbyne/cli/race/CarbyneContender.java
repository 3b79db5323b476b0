package io.carbyne.cli.race;

import io.carbyne.cli.race.Contender.Role;
import io.carbyne.tpch.CsvTable;
import java.nio.file.Path;
import java.util.List;

/** Carbyne tables with default settings, filled by LOAD DATA. */
public record CarbyneContender(RaceSpark spark, Dataset dataset) implements Contender {
  @Override
  public String name() {
    return "Carbyne";
  }

  @Override
  public Role role() {
    return Role.CARBYNE;
  }

  @Override
  public Path folder() {
    return spark.warehouse().resolve(database() + ".db");
  }

  @Override
  public void drop() {
    use();
    dataset
        .tables()
        .forEach(table -> spark.execute("DROP TABLE IF EXISTS " + table.name() + " PURGE"));
  }

  @Override
  public void load() {
    use();
    for (CsvTable table : dataset.tables()) {
      spark.execute(
          "CREATE TABLE %s (%s) USING carbyne%s"
              .formatted(table.name(), table.columnDdl(), properties(table)));
      for (String column : dataset.lookupColumns(table)) {
        spark.execute(
            "CREATE INDEX by_%s ON %s (%s) AS 'lookup'".formatted(column, table.name(), column));
      }
      spark.execute(loadStatement(dataset, table, table.name()));
    }
  }

  public static String loadStatement(Dataset dataset, CsvTable table, String target) {
    String path = dataset.csvFile(table).toString().replace("'", "\\'");
    return "LOAD DATA INPATH '%s' INTO TABLE %s".formatted(path, target);
  }

  @Override
  public void use() {
    spark.execute("CREATE DATABASE IF NOT EXISTS spark_catalog." + database());
    spark.execute("USE spark_catalog." + database());
  }

  @Override
  public List<List<Object>> query(String sql) {
    return spark.query(sql);
  }

  @Override
  public void undoChanges() {
    dataset
        .tables()
        .forEach(
            table -> spark.execute("RESTORE TABLE %s TO VERSION AS OF 1".formatted(table.name())));
  }

  public String database() {
    return "carbyne_" + dataset.name();
  }

  private String properties(CsvTable table) {
    List<String> columns = dataset.sortColumns(table);
    return columns.isEmpty()
        ? ""
        : " TBLPROPERTIES ('SORT_COLUMNS'='%s')".formatted(String.join(",", columns));
  }
}
