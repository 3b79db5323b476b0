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
 * What {@code STORED BY} names. It offers Hive no split of a predicate, so Hive hands the scan the
 * whole of it and also tests every row that comes back.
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
    Map<String, String> pinned = Pin.describe(getConf(), location);
    job.putAll(pinned);
    table.getProperties().putAll(pinned);
  }

  @Override
  public boolean canProvideBasicStatistics() {
    return true;
  }

  /** For choosing joins. Hive answers no query from them. */
  @Override
  public Map<String, String> getBasicStatistics(Partish table) {
    List<Segment> segments =
        Pin.ofQuery(getConf(), table.getTable().getSd().getLocation()).liveSegments();
    Segment.Totals stored =
        segments.stream().map(Segment::live).reduce(Segment.Totals.ZERO, Segment.Totals::plus);
    return Map.of(
        StatsSetupConst.ROW_COUNT,
            Long.toString(segments.stream().mapToLong(Segment::rowCount).sum()),
        StatsSetupConst.NUM_FILES, Integer.toString(stored.files()),
        StatsSetupConst.TOTAL_SIZE, Long.toString(stored.bytes()));
  }

  /** Without this, Hive's server would read a table of any size by itself, and start no tasks. */
  @Override
  public Estimation estimate(JobConf job, TableScanOperator scan, long enough) {
    return HiveScan.of(
            job,
            scan.getConf().getFilterExpr(),
            table -> Projection.of(table, scan.getNeededColumnIDs()))
        .size();
  }

  /** So that an authorizer is asked about the folder. */
  @Override
  public URI getURIForAuth(Table table) throws URISyntaxException {
    String location = table.isSetSd() ? table.getSd().getLocation() : null;
    return location == null ? super.getURIForAuth(table) : new Path(location).toUri();
  }

  /** Only CREATE TABLE LIKE asks. Its copy would have no handler to keep the files from a drop. */
  @Override
  public Map<String, String> getNativeProperties(org.apache.hadoop.hive.ql.metadata.Table table) {
    throw CarbyneException.invalid("%s", CarbyneSerDe.NEEDS_HANDLER);
  }

  @Override
  public void validateSinkDesc(FileSinkDesc sink) throws SemanticException {
    throw new SemanticException(CarbyneSerDe.READ_ONLY);
  }
}
