package io.carbyne.hive;

import io.carbyne.core.meta.Segment;
import io.carbyne.format.CarbyneException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.common.StatsSetupConst;
import org.apache.hadoop.hive.metastore.HiveMetaHook;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.hive_metastoreConstants;
import org.apache.hadoop.hive.ql.exec.TableScanOperator;
import org.apache.hadoop.hive.ql.metadata.DefaultStorageHandler;
import org.apache.hadoop.hive.ql.metadata.InputEstimator;
import org.apache.hadoop.hive.ql.parse.SemanticException;
import org.apache.hadoop.hive.ql.plan.FileSinkDesc;
import org.apache.hadoop.hive.ql.plan.TableDesc;
import org.apache.hadoop.hive.ql.stats.Partish;
import org.apache.hadoop.mapred.JobConf;

/**
 * The storage handler that {@code STORED BY} names. It does not decompose predicates, so Hive
 * passes the entire predicate to the scan and also applies it to every row that the scan returns.
 */
public final class CarbyneStorageHandler extends DefaultStorageHandler implements InputEstimator {
  @Override
  public Class<CarbyneInputFormat> getInputFormatClass() {
    return CarbyneInputFormat.class;
  }

  @Override
  public Class<CarbyneSerDe> getSerDeClass() {
    return CarbyneSerDe.class;
  }

  @Override
  public HiveMetaHook getMetaHook() {
    return new KeepFiles(getConf());
  }

  @Override
  public void configureInputJobProperties(TableDesc table, Map<String, String> job) {
    String location =
        table.getProperties().getProperty(hive_metastoreConstants.META_TABLE_LOCATION);
    Map<String, String> pinned = PinnedSnapshot.describe(getConf(), location);
    job.putAll(pinned);
    table.getProperties().putAll(pinned);
  }

  @Override
  public boolean canProvideBasicStatistics() {
    return true;
  }

  /** Hive uses these statistics to plan joins, and never to answer a query. */
  @Override
  public Map<String, String> getBasicStatistics(Partish table) {
    List<Segment> segments =
        PinnedSnapshot.ofQuery(getConf(), table.getTable().getSd().getLocation()).liveSegments();
    Segment.Totals stored =
        segments.stream().map(Segment::live).reduce(Segment.Totals.ZERO, Segment.Totals::plus);
    return Map.of(
        StatsSetupConst.ROW_COUNT,
            Long.toString(segments.stream().mapToLong(Segment::rowCount).sum()),
        StatsSetupConst.NUM_FILES, Integer.toString(stored.files()),
        StatsSetupConst.TOTAL_SIZE, Long.toString(stored.bytes()));
  }

  /**
   * Estimates a scan's size. Without an estimate, Hive's server would read a table of any size
   * itself instead of starting tasks.
   */
  @Override
  public Estimation estimate(JobConf job, TableScanOperator scan, long enough) {
    return HiveScan.of(
            job,
            scan.getConf().getFilterExpr(),
            table -> Projection.of(table, scan.getNeededColumnIDs()))
        .size();
  }

  /** Returns the table's folder, so that Hive's authorizer checks access to it. */
  @Override
  public URI getURIForAuth(Table table) throws URISyntaxException {
    String location = table.isSetSd() ? table.getSd().getLocation() : null;
    return location == null ? super.getURIForAuth(table) : new Path(location).toUri();
  }

  /**
   * Refuses CREATE TABLE LIKE, the only caller. The copy would have no storage handler to stop DROP
   * TABLE from deleting the files.
   */
  @Override
  public Map<String, String> getNativeProperties(org.apache.hadoop.hive.ql.metadata.Table table) {
    throw CarbyneException.invalid("%s", CarbyneSerDe.NEEDS_HANDLER);
  }

  @Override
  public void validateSinkDesc(FileSinkDesc sink) throws SemanticException {
    throw new SemanticException(CarbyneSerDe.READ_ONLY);
  }
}
