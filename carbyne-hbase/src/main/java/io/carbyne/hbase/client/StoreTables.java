package io.carbyne.hbase.client;

import io.carbyne.hbase.TagStoreException;
import io.carbyne.hbase.stored.Keys;
import io.carbyne.hbase.stored.Partitioning;
import io.carbyne.hbase.stored.Settings;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.NamespaceNotFoundException;
import org.apache.hadoop.hbase.TableExistsException;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.TableNotFoundException;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.CoprocessorDescriptorBuilder;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.filter.FirstKeyOnlyFilter;
import org.apache.hadoop.hbase.io.encoding.DataBlockEncoding;
import org.apache.hadoop.hbase.security.AccessDeniedException;
import org.jspecify.annotations.Nullable;

/** Creates, checks and drops the two HBase tables of a store. */
public record StoreTables(String name, TableName forward, TableName index) {
  /**
   * The endpoint is named by a string, because loading its class needs HBase's server classes,
   * which a client lacks.
   */
  private static final String ENDPOINT = "io.carbyne.hbase.endpoint.TagEndpoint";

  private static final String ABORT_ON_ERROR = "hbase.coprocessor.abortonerror";

  private static final int MIN_REGIONS = 4;
  private static final int PARTITIONS_IN_REGION = 4;

  /**
   * How long delete markers are kept. Within this time, a delayed write cannot bring back what a
   * later write removed.
   */
  private static final Duration DELETES_KEPT = Duration.ofDays(1);

  public static StoreTables of(String name) {
    try {
      return new StoreTables(
          name, TableName.valueOf(name + "_forward"), TableName.valueOf(name + "_index"));
    } catch (IllegalArgumentException e) {
      throw new TagStoreException(
          "%s cannot name a store. Use letters, digits and _, after a namespace and a colon if any."
              .formatted(name));
    }
  }

  /**
   * Creates the tables, or completes a creation that was interrupted. The index table comes first,
   * since HBase may refuse its coprocessor.
   */
  public void create(Connection connection, int partitions, @Nullable String coprocessorJar)
      throws IOException {
    Partitioning wanted = new Partitioning(partitions);
    try (Admin admin = connection.getAdmin()) {
      if (coprocessorJar == null && existsButCannotBeAltered(admin)) {
        return;
      }
      boolean wasWritten =
          admin.tableExists(index) && hasRows(connection, admin.getDescriptor(index));
      if (admin.tableExists(forward)) {
        Settings.read(admin.getDescriptor(forward));
        if (!admin.tableExists(index)) {
          throw lost(index, forward);
        }
      } else if (wasWritten) {
        throw lost(forward, index);
      }
      createOrUpdateIndex(admin, wanted, coprocessorJar);
      Partitioning actual = Settings.read(admin.getDescriptor(index));
      createIfAbsent(admin, describe(forward, actual).build(), actual);
    }
  }

  /** Whether the store exists but this user may not alter it. Such a user may still write. */
  private boolean existsButCannotBeAltered(Admin admin) throws IOException {
    if (!admin.tableExists(index) || !admin.tableExists(forward)) {
      return false;
    }
    try {
      admin.getDescriptor(index);
      admin.getDescriptor(forward);
      return false;
    } catch (AccessDeniedException e) {
      return true;
    }
  }

  private static boolean hasRows(Connection connection, TableDescriptor descriptor)
      throws IOException {
    Settings.read(descriptor);
    try (Table table = connection.getTable(descriptor.getTableName());
        ResultScanner rows =
            table.getScanner(new Scan().setFilter(new FirstKeyOnlyFilter()).setOneRowLimit())) {
      return rows.next() != null;
    }
  }

  private TagStoreException lost(TableName missing, TableName left) {
    return new TagStoreException(
        "The store %s has lost its table %s. Drop %s too, and fill the store anew."
            .formatted(name, missing, left));
  }

  private void createOrUpdateIndex(Admin admin, Partitioning partitioning, @Nullable String jar)
      throws IOException {
    try {
      createIfAbsent(admin, withEndpoint(describe(index, partitioning).build(), jar), partitioning);
      TableDescriptor found = admin.getDescriptor(index);
      Settings.read(found);
      TableDescriptor wanted = withEndpoint(found, jar);
      if (!wanted.equals(found)) {
        admin.modifyTable(wanted);
      }
    } catch (NamespaceNotFoundException e) {
      throw new TagStoreException(
          "HBase has no namespace %s. Create it first.".formatted(index.getNamespaceAsString()));
    } catch (DoNotRetryIOException e) {
      String reason = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
      if (!reason.contains("hbase.table.sanity.checks")) {
        throw e;
      }
      throw new TagStoreException(
          ("HBase cannot load the tag store's coprocessor. Put its jar in the lib folder of every"
                  + " server, or give a path where they can read it. HBase said: %s")
              .formatted(
                  reason.replaceAll(
                      "^([\\w.]+Exception: )+|\\s*Set hbase.table.sanity.checks.*", "")));
    }
  }

  /**
   * Adds the coprocessor to a descriptor. If the jar is null, a table that already has the
   * coprocessor keeps its current jar.
   */
  private static TableDescriptor withEndpoint(TableDescriptor table, @Nullable String jar)
      throws IOException {
    TableDescriptorBuilder changed = TableDescriptorBuilder.newBuilder(table);
    if (table.getValue(ABORT_ON_ERROR) == null) {
      // Otherwise a jar that cannot be loaded stops each server that is given one of the regions.
      changed.setValue(ABORT_ON_ERROR, "false");
    }
    boolean isInstalled =
        table.getCoprocessorDescriptors().stream()
            .filter(each -> each.getClassName().equals(ENDPOINT))
            .anyMatch(each -> jar == null || each.getJarPath().equals(Optional.of(jar)));
    if (!isInstalled) {
      if (table.hasCoprocessor(ENDPOINT)) {
        changed.removeCoprocessor(ENDPOINT);
      }
      changed.setCoprocessor(
          CoprocessorDescriptorBuilder.newBuilder(ENDPOINT).setJarPath(jar).build());
    }
    return changed.build();
  }

  private static TableDescriptorBuilder describe(TableName table, Partitioning partitioning) {
    return Settings.write(TableDescriptorBuilder.newBuilder(table), partitioning)
        .setValue("hbase.regionserver.region.split_restriction.type", "KeyPrefix")
        .setValue(
            "hbase.regionserver.region.split_restriction.prefix_length",
            Integer.toString(Keys.PREFIX_LENGTH))
        .setColumnFamily(
            ColumnFamilyDescriptorBuilder.newBuilder(Keys.family())
                .setDataBlockEncoding(DataBlockEncoding.FAST_DIFF)
                .setConfiguration(
                    "hbase.hstore.time.to.purge.deletes", Long.toString(DELETES_KEPT.toMillis()))
                .build());
  }

  private static void createIfAbsent(Admin admin, TableDescriptor table, Partitioning partitioning)
      throws IOException {
    if (admin.tableExists(table.getTableName())) {
      return;
    }
    int regions = Math.max(MIN_REGIONS, partitioning.count() / PARTITIONS_IN_REGION);
    byte[][] splits =
        IntStream.range(1, regions)
            .mapToObj(region -> Keys.prefix(region * partitioning.count() / regions))
            .toArray(byte[][]::new);
    try {
      admin.createTable(table, splits);
    } catch (TableExistsException e) {
      // Another process created the table first.
    }
  }

  Partitioning partitioning(Connection connection) throws IOException {
    try (Admin admin = connection.getAdmin()) {
      Settings.read(admin.getDescriptor(forward));
      return Settings.read(admin.getDescriptor(index));
    } catch (TableNotFoundException e) {
      throw new TagStoreException(
          "HBase has no tag store %s. Check the name, or create it with carbyne tags sync."
              .formatted(name));
    }
  }

  /**
   * Drops the index table first, so that the remains of an interrupted drop are never mistaken for
   * a store.
   */
  public void drop(Connection connection) throws IOException {
    try (Admin admin = connection.getAdmin()) {
      for (TableName table : List.of(index, forward)) {
        if (admin.tableExists(table)) {
          Settings.read(admin.getDescriptor(table));
          if (admin.isTableEnabled(table)) {
            admin.disableTable(table);
          }
          admin.deleteTable(table);
        }
      }
    }
  }
}
