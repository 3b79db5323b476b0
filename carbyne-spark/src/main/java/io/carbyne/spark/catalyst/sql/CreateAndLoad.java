package io.carbyne.spark.catalyst.sql;

import io.carbyne.core.meta.Names;
import io.carbyne.core.meta.TableProperties;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.load.LoadOptions;
import io.carbyne.load.value.OptionValues;
import io.carbyne.spark.carbondata.IgnoredProperties;
import io.carbyne.spark.catalog.TableName;
import io.carbyne.spark.catalyst.load.ColumnarFiles;
import io.carbyne.spark.command.Statement;
import io.carbyne.spark.table.SparkTable;
import io.carbyne.spark.table.Staged;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.catalog.StagedTable;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.types.StructType;

/** A LOAD DATA that makes its table from the files, in the same commit as their rows. */
record CreateAndLoad(LoadFiles load, Map<String, String> properties) implements Statement {
  private static final String CREATE_TABLE = "CREATE_TABLE";

  /** Wraps the load if its options ask for a new table, and otherwise returns the plain load. */
  static Statement ifAsked(LoadFiles given) {
    Map<String, String> options =
        Names.valuesByName("option", given.options(), name -> name.toUpperCase(Locale.ROOT));
    boolean asked = new OptionValues(options).flag(CREATE_TABLE, false);
    options.remove(CREATE_TABLE);
    Map<String, String> properties = new HashMap<>();
    for (String key : asked ? TableProperties.OURS : List.<String>of()) {
      Optional.ofNullable(options.remove(key)).ifPresent(value -> properties.put(key, value));
    }
    LoadFiles load =
        new LoadFiles(
            given.table(),
            given.paths(),
            given.local(),
            given.overwrite(),
            given.partition(),
            List.copyOf(options.entrySet()));
    properties.put(TableCatalog.PROP_PROVIDER, SparkTable.FORMAT);
    return asked ? new CreateAndLoad(load, properties) : load;
  }

  @Override
  public StructType columns() {
    return load.columns();
  }

  @Override
  public List<Row> run(SparkSession spark) {
    StagedTable staged = create(spark);
    return List.of(
        Staged.fill(staged, () -> load.load(spark, SparkTable.of(staged).orElseThrow())));
  }

  private StagedTable create(SparkSession spark) {
    LoadOptions options =
        new LoadOptions(IgnoredProperties.removeFrom(load.options()), name -> Optional.empty());
    if (TableName.exists(spark, load.table())) {
      throw new CarbyneException(
          ErrorCode.ALREADY_EXISTS,
          "%s already exists. To add to it, remove the option %s."
              .formatted(String.join(".", load.table()), CREATE_TABLE));
    }
    TableName name = TableName.resolve(spark, load.table());
    // The catalog is checked first, since reading the files' footers may take a long time.
    name.checkCatalogIsOurs();
    ColumnarFiles files = ColumnarFiles.at(spark, load.paths(), load.local(), options);
    return name.stageCreate(files.asTable(properties));
  }
}
