package io.carbyne.spark.catalyst.sql;

import io.carbyne.core.connect.TableInspector;
import io.carbyne.core.meta.Segment;
import io.carbyne.spark.catalog.TableName;
import io.carbyne.spark.catalyst.shim.Scala;
import io.carbyne.spark.catalyst.shim.SparkNames;
import io.carbyne.spark.command.ShowSegments;
import io.carbyne.spark.read.ScanSource;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias$;
import org.apache.spark.sql.catalyst.plans.logical.UnresolvedWith;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.Tuple3;

/**
 * SHOW SEGMENTS ON t AS a query of {@code t_segments}, whose columns and texts are CarbonData's.
 * That name is a common table expression, so the session is left with no view.
 */
final class SegmentsQuery {
  private static final String ABSENT = "NA";
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSS", Locale.ROOT);

  private static final StructType COLUMNS =
      new StructType()
          .add("id", DataTypes.StringType)
          .add("status", DataTypes.StringType)
          .add("loadStartTime", DataTypes.StringType)
          .add("timeTakenMs", DataTypes.LongType)
          .add("partitions", DataTypes.createArrayType(DataTypes.StringType))
          .add("dataSize", DataTypes.LongType)
          .add("indexSize", DataTypes.LongType)
          .add("mergedToId", DataTypes.StringType)
          .add("format", DataTypes.StringType)
          .add("path", DataTypes.StringType)
          .add("loadEndTime", DataTypes.StringType)
          .add("segmentFileName", DataTypes.StringType);

  private SegmentsQuery() {}

  static LogicalPlan of(SparkSession spark, ShowSegments show, LogicalPlan query) {
    ScanSource source = TableName.require(spark, show.table()).source();
    List<Segment> segments = show.segmentsOf(source.snapshot());
    Map<String, List<Map<String, @Nullable String>>> partitions =
        new TableInspector(source.table(), source.snapshot()).partitionsOf(segments);
    ZoneId zone = DateTimeUtils.getZoneId(spark.sessionState().conf().sessionLocalTimeZone());
    List<Row> rows =
        segments.stream()
            .map(segment -> row(segment, partitions.getOrDefault(segment.id(), List.of()), zone))
            .toList();

    String name = show.table().get(show.table().size() - 1) + "_segments";
    SubqueryAlias relation =
        SubqueryAlias$.MODULE$.apply(
            name,
            LocalRelation.fromExternalRows(
                Scala.seq(Scala.list(DataTypeUtils.toAttributes(COLUMNS))), Scala.seq(rows)));
    return new UnresolvedWith(
        query, Scala.seq(List.of(new Tuple3<>(name, relation, Option.empty()))), false);
  }

  private static Row row(
      Segment segment, List<Map<String, @Nullable String>> partitions, ZoneId zone) {
    String mergedTo = segment.state().mergedTo();
    return RowFactory.create(
        segment.id(),
        segment.status().label(),
        TIME.format(segment.start().atZone(zone)),
        segment.duration().toMillis(),
        partitions.stream().map(SegmentsQuery::format).toList(),
        segment.live().bytes(),
        segment.manifest().length(),
        mergedTo.isEmpty() ? ABSENT : mergedTo,
        "columnar",
        ABSENT,
        TIME.format(segment.start().plus(segment.duration()).atZone(zone)),
        segment.isCleaned() ? ABSENT : segment.manifest().path());
  }

  private static String format(Map<String, @Nullable String> partition) {
    StringJoiner text = new StringJoiner(",", "{", "}");
    partition.forEach(
        (level, value) ->
            text.add(level + "=" + (value == null ? SparkNames.NULL_PARTITION : value)));
    return text.toString();
  }
}
