package io.carbyne.spark.catalyst.source;

import static io.carbyne.spark.options.TableOptions.DATABASE;
import static io.carbyne.spark.options.TableOptions.PATH;
import static io.carbyne.spark.options.TableOptions.TABLE_NAME;
import static io.carbyne.spark.options.TableOptions.TIMESTAMP_AS_OF;
import static io.carbyne.spark.options.TableOptions.VERSION_AS_OF;
import static java.util.Objects.requireNonNull;

import io.carbyne.core.connect.TableHandle;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.format.CarbyneException;
import io.carbyne.spark.carbondata.SessionSettings;
import io.carbyne.spark.catalog.TableName;
import io.carbyne.spark.catalyst.shim.Scala;
import io.carbyne.spark.options.Versions;
import io.carbyne.spark.read.ScanSource;
import io.carbyne.spark.table.Locations;
import io.carbyne.spark.table.SessionTables;
import io.carbyne.spark.table.SparkTable;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** The table that a DataFrame's options name. */
record Target(SparkSession spark, CaseInsensitiveStringMap options) {
  Target {
    if (!options.containsKey(PATH) && !options.containsKey(TABLE_NAME)) {
      throw CarbyneException.invalid(
          "Name one table: give its path, or the option %s.", TABLE_NAME);
    } else if (options.containsKey(VERSION_AS_OF) && options.containsKey(TIMESTAMP_AS_OF)) {
      throw CarbyneException.invalid(
          "Give %s or %s, but not both.", VERSION_AS_OF, TIMESTAMP_AS_OF);
    } else if (options.containsKey(DATABASE) && !options.containsKey(TABLE_NAME)) {
      throw CarbyneException.invalid("%s needs %s. Give both, or neither.", DATABASE, TABLE_NAME);
    }
  }

  /** Returns the parts of the table's name, or nothing if the options give only a path. */
  Optional<List<String>> name() {
    return Optional.ofNullable(options.get(TABLE_NAME))
        .map(name -> options.containsKey(DATABASE) ? options.get(DATABASE) + "." + name : name)
        .map(name -> Scala.list(UnresolvedAttribute.parseAttributeName(name)));
  }

  TableHandle atPath() {
    return SessionTables.create().table(Locations.resolve(requireNonNull(options.get(PATH))));
  }

  Optional<SparkTable> find() {
    boolean exists =
        name().map(parts -> TableName.exists(spark, parts)).orElseGet(() -> atPath().exists());
    return exists ? Optional.of(load()) : Optional.empty();
  }

  SparkTable load() {
    SessionSettings.check(spark);
    Optional<SparkTable> named = name().map(parts -> TableName.require(spark, parts));
    TableHandle table = named.map(found -> found.source().table()).orElseGet(this::atPath);
    if (named.isPresent()
        && options.containsKey(PATH)
        && !atPath().storage().equals(table.storage())) {
      throw CarbyneException.invalid(
          "%s is at %s, and not at %s. Give either its name or a path.",
          named.get(), table.storage().location(), options.get(PATH));
    }
    Optional<Snapshot> past =
        Optional.ofNullable(options.get(VERSION_AS_OF))
            .map(version -> Versions.find(table, version))
            .or(
                () ->
                    Optional.ofNullable(options.get(TIMESTAMP_AS_OF))
                        .map(time -> table.snapshotAsOf(Versions.parseTime(time))));
    return named.isPresent() && past.isEmpty()
        ? named.get()
        : new SparkTable(
            new ScanSource(
                table.storage().location(), table, past.orElseGet(table::snapshot), null),
            true);
  }
}
