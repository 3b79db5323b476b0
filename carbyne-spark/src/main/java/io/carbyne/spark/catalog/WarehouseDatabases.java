package io.carbyne.spark.catalog;

import io.carbyne.core.connect.Warehouse;
import io.carbyne.format.CarbyneException;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.catalyst.analysis.NamespaceAlreadyExistsException;
import org.apache.spark.sql.catalyst.analysis.NoSuchFunctionException;
import org.apache.spark.sql.catalyst.analysis.NoSuchNamespaceException;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.catalyst.analysis.NonEmptyNamespaceException;
import org.apache.spark.sql.connector.catalog.FunctionCatalog;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.NamespaceChange;
import org.apache.spark.sql.connector.catalog.SupportsNamespaces;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.catalog.TableChange;
import org.apache.spark.sql.connector.catalog.TableInfo;
import org.apache.spark.sql.connector.catalog.functions.UnboundFunction;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * The delegate of a named catalog, in the role that Spark's session catalog has for the default
 * one. It has the warehouse's databases, and no tables of other formats.
 */
public record WarehouseDatabases(String name, Warehouse warehouse)
    implements TableCatalog, SupportsNamespaces, FunctionCatalog {

  @Override
  public void initialize(String name, CaseInsensitiveStringMap options) {}

  @Override
  public String[] defaultNamespace() {
    return new String[] {Warehouse.DEFAULT_DATABASE};
  }

  @Override
  public String[][] listNamespaces() {
    return warehouse.databases().stream().map(db -> new String[] {db}).toArray(String[][]::new);
  }

  @Override
  public String[][] listNamespaces(String[] parent) throws NoSuchNamespaceException {
    if (parent.length == 0) {
      return listNamespaces();
    }
    database(parent);
    return new String[0][];
  }

  @Override
  public Map<String, String> loadNamespaceMetadata(String[] namespace)
      throws NoSuchNamespaceException {
    database(namespace);
    return Map.of();
  }

  @Override
  public void createNamespace(String[] namespace, Map<String, String> metadata)
      throws NamespaceAlreadyExistsException {
    if (namespaceExists(namespace)) {
      throw new NamespaceAlreadyExistsException(namespace);
    } else if (namespace.length != 1
        || !Set.of(SupportsNamespaces.PROP_OWNER).containsAll(metadata.keySet())) {
      throw onlyFolders();
    }
    warehouse.createDatabase(namespace[0], warehouse.place(namespace[0]));
  }

  @Override
  public void alterNamespace(String[] namespace, NamespaceChange... changes) {
    throw onlyFolders();
  }

  @Override
  public boolean dropNamespace(String[] namespace, boolean cascade)
      throws NoSuchNamespaceException, NonEmptyNamespaceException {
    if (listTables(namespace).length > 0) {
      throw new NonEmptyNamespaceException(namespace);
    }
    warehouse.dropDatabase(namespace[0]);
    return true;
  }

  @Override
  public Identifier[] listTables(String[] namespace) throws NoSuchNamespaceException {
    return warehouse.tables(database(namespace)).stream()
        .map(table -> Identifier.of(namespace, table))
        .toArray(Identifier[]::new);
  }

  @Override
  public Table loadTable(Identifier table) throws NoSuchTableException {
    throw new NoSuchTableException(table);
  }

  @Override
  public Table loadTable(Identifier table, String version) throws NoSuchTableException {
    return loadTable(table);
  }

  @Override
  public Table loadTable(Identifier table, long timestamp) throws NoSuchTableException {
    return loadTable(table);
  }

  @Override
  public Table createTable(Identifier table, TableInfo info) {
    throw CarbyneException.invalid(
        "The catalog %s holds only Carbyne tables. Create %s with USING carbyne.", name, table);
  }

  @Override
  public Table alterTable(Identifier table, TableChange... changes) throws NoSuchTableException {
    return loadTable(table);
  }

  @Override
  public boolean dropTable(Identifier table) {
    return false;
  }

  @Override
  public void renameTable(Identifier table, Identifier newName) throws NoSuchTableException {
    throw new NoSuchTableException(table);
  }

  @Override
  public Identifier[] listFunctions(String[] namespace) {
    return new Identifier[0];
  }

  @Override
  public UnboundFunction loadFunction(Identifier function) throws NoSuchFunctionException {
    throw new NoSuchFunctionException(function);
  }

  private String database(String[] namespace) throws NoSuchNamespaceException {
    if (namespace.length != 1 || !warehouse.hasDatabase(namespace[0])) {
      throw new NoSuchNamespaceException(namespace);
    }
    return namespace[0];
  }

  private CarbyneException onlyFolders() {
    return CarbyneException.invalid(
        "A database of the catalog %s is a folder of its warehouse. Give it a name of one part, and"
            + " no location, comment or properties.",
        name);
  }
}
