package io.carbyne.hive;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.common.StatsSetupConst;
import org.apache.hadoop.hive.metastore.HiveMetaHook;
import org.apache.hadoop.hive.metastore.api.EnvironmentContext;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.utils.MetaStoreUtils;

/** Refuses any DDL that would let Hive delete a table's folder, which other engines share. */
final class KeepFiles implements HiveMetaHook {
  private final Configuration settings;

  KeepFiles(Configuration settings) {
    this.settings = settings;
  }

  @Override
  public void preCreateTable(Table table) throws MetaException {
    if (!table.getSd().isSetLocation() || table.getPartitionKeysSize() > 0) {
      throw new MetaException(
          "Give the LOCATION of a Carbyne table, and no PARTITIONED BY: the table knows its partitions.");
    }
    requireExternal(table);
    IgnoredClauses.refuseInCreate(table, settings);
    // The metastore would otherwise list the entire folder, and Hive would prefer that size to our
    // estimate.
    table.putToParameters(StatsSetupConst.DO_NOT_UPDATE_STATS, StatsSetupConst.TRUE);
  }

  /** Renaming a table that is no longer external would move its folder. */
  @Override
  public void preAlterTable(Table table, EnvironmentContext context) throws MetaException {
    HiveMetaHook.super.preAlterTable(table, context);
    requireExternal(table);
    IgnoredClauses.refuseProperties(table);
  }

  @Override
  public void preDropTable(Table table) throws MetaException {
    requireExternal(table);
  }

  private static void requireExternal(Table table) throws MetaException {
    if (!MetaStoreUtils.isExternalTable(table) || MetaStoreUtils.isExternalTablePurge(table)) {
      throw new MetaException(
          "Hive would delete the files of %s when it is dropped. Make it an EXTERNAL table, without external.table.purge."
              .formatted(table.getTableName()));
    }
  }

  @Override
  public void rollbackCreateTable(Table table) {}

  @Override
  public void commitCreateTable(Table table) {}

  @Override
  public void rollbackDropTable(Table table) {}

  @Override
  public void commitDropTable(Table table, boolean deleteData) {}
}
