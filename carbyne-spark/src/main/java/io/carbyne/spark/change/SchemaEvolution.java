package io.carbyne.spark.change;

import io.carbyne.spark.table.DefinitionChanges;
import io.carbyne.spark.table.SparkTable;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.connector.catalog.CatalogPlugin;
import org.apache.spark.sql.connector.catalog.DelegatingCatalogExtension;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableChange;

/**
 * A catalog that records schema changes without applying them. Spark alters a table through its
 * catalog while it analyzes MERGE WITH SCHEMA EVOLUTION, but the new columns must be committed
 * together with the rows.
 */
public final class SchemaEvolution extends DelegatingCatalogExtension {
  private final SparkTable before;
  private final List<TableChange> changes = new ArrayList<>();

  public SchemaEvolution(CatalogPlugin catalog, SparkTable before) {
    setDelegateCatalog(catalog);
    this.before = before;
  }

  /** The table with the changes that Spark has asked for. */
  public SparkTable evolved() {
    return before.evolvedBy(DefinitionChanges.of(changes));
  }

  @Override
  public Table alterTable(Identifier name, TableChange... more) {
    changes.addAll(List.of(more));
    return evolved();
  }

  @Override
  public Table loadTable(Identifier name) {
    return evolved();
  }
}
