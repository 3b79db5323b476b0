package io.carbyne.hive;

import static java.util.Objects.requireNonNull;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.type.Schema;
import java.util.Properties;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.metastore.api.hive_metastoreConstants;
import org.apache.hadoop.hive.serde2.AbstractSerDe;
import org.apache.hadoop.hive.serde2.SerDeException;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.apache.hadoop.io.ObjectWritable;
import org.apache.hadoop.io.Writable;
import org.jspecify.annotations.Nullable;

/**
 * Reports a table's columns to Hive. They are read from the table's log, so they reflect schema
 * changes made in Spark.
 */
public final class CarbyneSerDe extends AbstractSerDe {
  private static final String HANDLER = CarbyneStorageHandler.class.getName();

  static final String NEEDS_HANDLER =
      "Name a Carbyne table with CREATE EXTERNAL TABLE ... STORED BY '%s'.".formatted(HANDLER);
  static final String READ_ONLY = "Hive only reads Carbyne tables. Write them with Spark.";

  private @Nullable ObjectInspector inspector;

  @Override
  public void initialize(
      @Nullable Configuration given, Properties table, @Nullable Properties partition)
      throws SerDeException {
    Configuration settings = given != null ? given : new Configuration();
    super.initialize(settings, table, partition);
    // The storage handler is required, because it is what stops Hive from deleting the table's
    // files.
    if (!HANDLER.equals(table.getProperty(hive_metastoreConstants.META_TABLE_STORAGE))) {
      throw new SerDeException(NEEDS_HANDLER);
    }
    String location = table.getProperty(hive_metastoreConstants.META_TABLE_LOCATION);
    if (location == null) {
      throw new SerDeException("Give the LOCATION of a Carbyne table.");
    }
    try {
      Schema schema =
          PinnedSnapshot.schema(table)
              .orElseGet(() -> PinnedSnapshot.ofQuery(settings, location).definition().schema());
      inspector =
          TypeInfoUtils.getStandardWritableObjectInspectorFromTypeInfo(
              HiveTypes.of(settings).struct(schema.fields()));
    } catch (CarbyneException e) {
      throw new SerDeException(e.getMessage(), e);
    }
  }

  @Override
  public ObjectInspector getObjectInspector() {
    return requireNonNull(inspector);
  }

  @Override
  public Object deserialize(Writable row) {
    return ((ObjectWritable) row).get();
  }

  @Override
  public Class<ObjectWritable> getSerializedClass() {
    return ObjectWritable.class;
  }

  @Override
  public Writable serialize(Object row, ObjectInspector rowInspector) throws SerDeException {
    throw new SerDeException(READ_ONLY);
  }
}
