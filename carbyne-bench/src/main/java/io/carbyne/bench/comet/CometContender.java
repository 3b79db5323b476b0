package io.carbyne.bench.comet;

import io.carbyne.cli.race.Contender;
import io.carbyne.cli.race.ParquetContender;
import io.carbyne.tpch.CsvTable;
import java.nio.file.Path;
import java.util.List;

/** Spark with DataFusion Comet, on the very files that the Parquet contender reads. */
public record CometContender(CometProcess comet, ParquetContender files)
    implements Contender, AutoCloseable {
  @Override
  public String name() {
    return "Comet";
  }

  @Override
  public Role role() {
    return Role.PEER;
  }

  @Override
  public Path folder() {
    return files.folder();
  }

  @Override
  public void drop() {
    files.drop();
  }

  @Override
  public void load() {
    files.load();
  }

  @Override
  public void use() {
    if (comet.query("SHOW TABLES").isEmpty()) {
      for (CsvTable table : files.dataset().tables()) {
        String location = folder().resolve(table.name()).toString().replace("'", "\\'");
        comet.query(
            "CREATE TABLE %s USING parquet LOCATION '%s'".formatted(table.name(), location));
      }
    }
  }

  @Override
  public List<List<String>> query(String sql) {
    return comet.query(sql);
  }

  @Override
  public void close() {
    comet.close();
  }
}
