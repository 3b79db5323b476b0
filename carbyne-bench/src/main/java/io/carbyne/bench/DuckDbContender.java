package io.carbyne.bench;

import io.carbyne.cli.race.Contender;
import io.carbyne.cli.race.Dataset;
import io.carbyne.cli.race.Folder;
import io.carbyne.tpch.CsvTable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** DuckDB on its own file format, in this process. */
final class DuckDbContender implements Contender, AutoCloseable {
  private final Dataset dataset;
  private final Path folder;
  private @Nullable Connection connection;

  DuckDbContender(Dataset dataset, Path folder) {
    this.dataset = dataset;
    this.folder = folder;
  }

  @Override
  public String name() {
    return "DuckDB";
  }

  @Override
  public Role role() {
    return Role.REFERENCE;
  }

  @Override
  public Path folder() {
    return folder;
  }

  @Override
  public void drop() {
    close();
    new Folder(folder).delete();
  }

  @Override
  public void load() {
    try (Statement statement = connection().createStatement()) {
      for (CsvTable table : dataset.tables()) {
        statement.execute("CREATE TABLE %s (%s)".formatted(table.name(), table.columnDdl()));
        statement.execute(insertion(table));
        for (String column : dataset.lookupColumns(table)) {
          statement.execute("CREATE INDEX by_%2$s ON %1$s (%2$s)".formatted(table.name(), column));
        }
      }
      statement.execute("CHECKPOINT");
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  @Override
  public void use() {
    connection();
  }

  @Override
  public List<List<Object>> query(String sql) {
    try (Statement statement = connection().createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      int width = result.getMetaData().getColumnCount();
      List<List<Object>> rows = new ArrayList<>();
      while (result.next()) {
        List<Object> row = new ArrayList<>(width);
        for (int column = 1; column <= width; column++) {
          row.add(result.getObject(column));
        }
        rows.add(row);
      }
      return rows;
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  @Override
  public void close() {
    try {
      if (connection != null) {
        connection.close();
        connection = null;
      }
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  private String insertion(CsvTable table) {
    String file = "'" + dataset.csvFile(table).toString().replace("'", "''") + "'";
    List<String> order = dataset.sortColumns(table);
    if (order.isEmpty()) {
      return "COPY %s FROM %s (HEADER)".formatted(table.name(), file);
    }
    return "INSERT INTO %s SELECT * FROM read_csv(%s, header = true) ORDER BY %s"
        .formatted(table.name(), file, String.join(", ", order));
  }

  private Connection connection() {
    try {
      if (connection == null) {
        Files.createDirectories(folder);
        Properties settings = new Properties();
        settings.setProperty("autoinstall_known_extensions", "false");
        connection =
            DriverManager.getConnection("jdbc:duckdb:" + folder.resolve("tables.duckdb"), settings);
      }
      return connection;
    } catch (SQLException e) {
      throw failure(e);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static IllegalStateException failure(SQLException cause) {
    return new IllegalStateException("DuckDB failed: " + cause.getMessage(), cause);
  }
}
