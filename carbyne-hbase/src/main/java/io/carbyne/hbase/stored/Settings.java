package io.carbyne.hbase.stored;

import io.carbyne.hbase.TagStoreException;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;

/**
 * Reads and writes the store's format and partition count, which both tables' descriptors record.
 */
public final class Settings {
  private static final String FORMAT = "carbyne.tags.format";
  private static final String PARTITIONS = "carbyne.tags.partitions";
  private static final String THIS_FORMAT = "1";

  private Settings() {}

  public static TableDescriptorBuilder write(
      TableDescriptorBuilder table, Partitioning partitioning) {
    return table
        .setValue(FORMAT, THIS_FORMAT)
        .setValue(PARTITIONS, Integer.toString(partitioning.count()));
  }

  public static Partitioning read(TableDescriptor table) {
    String format = table.getValue(FORMAT);
    if (format == null) {
      throw new TagStoreException(
          "HBase's table %s is not part of a tag store. Give the store another name."
              .formatted(table.getTableName()));
    } else if (!format.equals(THIS_FORMAT)) {
      throw new TagStoreException(
          "HBase's table %s has format %s, and this release reads %s. Use a later Carbyne."
              .formatted(table.getTableName(), format, THIS_FORMAT));
    }
    return new Partitioning(Integer.parseInt(table.getValue(PARTITIONS)));
  }
}
