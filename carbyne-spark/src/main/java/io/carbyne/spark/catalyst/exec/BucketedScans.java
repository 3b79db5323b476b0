package io.carbyne.spark.catalyst.exec;

import io.carbyne.core.meta.Bucketing;
import io.carbyne.core.plan.ScanBuckets;
import io.carbyne.spark.catalyst.scan.BucketFunction;
import io.carbyne.spark.catalyst.scan.ScanRelation;
import io.carbyne.spark.catalyst.shim.Scala;
import io.carbyne.spark.read.CarbyneScan;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.TransformExpression;
import org.apache.spark.sql.catalyst.planning.ExtractEquiJoinKeys$;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.connector.catalog.functions.BoundFunction;
import org.apache.spark.sql.execution.SparkPlanner;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * Spares Spark's own joins their shuffle, where both sides are bucketed alike. The scans beneath
 * such a join report their buckets as a key-grouped partitioning. No other scan does, since Spark
 * would then read it in only one task for each bucket.
 */
final class BucketedScans {
  /** Spark plans a join before its scans, so the join can leave them a note. */
  private static final TreeNodeTag<Grouping> GROUPING = new TreeNodeTag<>("carbyne.buckets");

  /**
   * The one shape that the grouped scans beneath a join may have, once a join has chosen it. Spark
   * imposes a join's partition keys on every grouped scan beneath it, even across a broadcast, and
   * a scan with other keys would lose rows.
   */
  private static final TreeNodeTag<AtomicReference<Shape>> SHAPE =
      new TreeNodeTag<>("carbyne.shape");

  /** What decides the partition keys that a grouped scan lists. */
  private record Shape(int buckets, List<Boolean> hashed) {
    /** No scan matches it, so none is grouped. */
    static final Shape NONE = new Shape(0, List.of());
  }

  /**
   * The partitioning of one scan.
   *
   * @param keys an expression for each of the join's keys, since Spark wants them all
   * @param hashed for each key, whether its expression is the bucket. Otherwise it is 0
   */
  private record Grouping(List<Expression> keys, List<Boolean> hashed) {}

  /**
   * One side's join keys, as columns of one scan. Each has its place among the bucket columns, or
   * -1.
   */
  private record Side(
      DataSourceV2ScanRelation scan,
      Bucketing buckets,
      List<Attribute> keys,
      List<Integer> places) {}

  /** A column of a scan. */
  private record Source(DataSourceV2ScanRelation scan, Attribute column) {}

  /**
   * Spark knows only transforms of one column. So each of several bucket columns reports this
   * function for its place, and so does each other key. Spark only compares their names.
   */
  private record KeyPart(int buckets, int place, int places, DataType type)
      implements BoundFunction {
    @Override
    public String name() {
      return place < 0 ? "any" : "bucket";
    }

    @Override
    public String canonicalName() {
      return "carbyne.bucket(%s, column %s of %s)".formatted(buckets, place, places);
    }

    @Override
    public DataType[] inputTypes() {
      return new DataType[] {type};
    }

    @Override
    public DataType resultType() {
      return DataTypes.IntegerType;
    }
  }

  private BucketedScans() {}

  /** Notes on the scans beneath a join how they should be grouped, if that spares it a shuffle. */
  static void note(Join join, SparkPlanner planner) {
    AtomicReference<Shape> shared = shareShape(join);
    List<Side> sides = likeSides(join, planner);
    if (!sides.isEmpty() && isOneGroup(join, shapeOf(sides.get(0)), planner)) {
      Shape shape = shapeOf(sides.get(0));
      shared.compareAndSet(null, shape);
      if (shape.equals(shared.get())) {
        sides.forEach(side -> side.scan.setTagValue(GROUPING, grouping(side)));
      }
    } else if (hasLikeSides(join.left(), planner) && hasLikeSides(join.right(), planner)) {
      // Spark would group this join unasked, if the joins beneath it grouped both its sides.
      shared.set(Shape.NONE);
    }
  }

  /** Whether any join in a plan has {@link #likeSides}. */
  private static boolean hasLikeSides(LogicalPlan plan, SparkPlanner planner) {
    return (plan instanceof Join join && !likeSides(join, planner).isEmpty())
        || Scala.list(plan.children()).stream().anyMatch(child -> hasLikeSides(child, planner));
  }

  /** The two sides of a join, or none unless their buckets would spare it a shuffle. */
  private static List<Side> likeSides(Join join, SparkPlanner planner) {
    SQLConf settings = planner.conf();
    var parts = ExtractEquiJoinKeys$.MODULE$.unapply(join);
    // With the last two, Spark would regroup the scans of other joins beneath this one.
    if (parts.isEmpty()
        || !settings.v2BucketingEnabled()
        || settings.v2BucketingPartiallyClusteredDistributionEnabled()
        || settings.v2BucketingAllowJoinKeysSubsetOfPartitionKeys()) {
      return List.of();
    }
    Side left = side(join.left(), Scala.list(parts.get()._2()));
    Side right = left == null ? null : side(join.right(), Scala.list(parts.get()._3()));
    if (left == null
        || right == null
        || left.buckets.count() != right.buckets.count()
        || !left.places.equals(right.places)
        || planner.JoinSelection().canPlanAsBroadcastHashJoin(join, settings)) {
      return List.of();
    }
    // With this setting, Spark would compute a KeyPart.
    return left.keys.size() > 1 && settings.v2BucketingShuffleEnabled()
        ? List.of()
        : List.of(left, right);
  }

  private static Shape shapeOf(Side side) {
    return new Shape(side.buckets.count(), grouping(side).hashed);
  }

  /**
   * Whether a plan's scans meet only in joins of one shape. Spark rewrites every scan beneath a
   * grouped join, and can then fail on one that feeds an exchange.
   */
  private static boolean isOneGroup(LogicalPlan plan, Shape shape, SparkPlanner planner) {
    List<LogicalPlan> inputs =
        Scala.list(plan.children()).stream().filter(child -> !scansOf(child).isEmpty()).toList();
    return (inputs.size() < 2
            || (plan instanceof Join join
                && likeSides(join, planner).stream()
                    .map(BucketedScans::shapeOf)
                    .anyMatch(shape::equals)))
        && inputs.stream().allMatch(input -> isOneGroup(input, shape, planner));
  }

  private static List<DataSourceV2ScanRelation> scansOf(LogicalPlan plan) {
    return Scala.list(plan.collectLeaves()).stream()
        .filter(DataSourceV2ScanRelation.class::isInstance)
        .map(DataSourceV2ScanRelation.class::cast)
        .toList();
  }

  /**
   * Gives all the scans beneath a join one {@link #SHAPE}, which is that of a join above if there
   * is one.
   */
  private static AtomicReference<Shape> shareShape(Join join) {
    List<DataSourceV2ScanRelation> scans = scansOf(join);
    AtomicReference<Shape> shared =
        scans.stream()
            .flatMap(scan -> Scala.optional(scan.getTagValue(SHAPE)).stream())
            .findFirst()
            .orElseGet(AtomicReference::new);
    for (DataSourceV2ScanRelation scan : scans) {
      scan.setTagValue(SHAPE, shared);
      if (!ScanRelation.isOurs(scan) && scan.keyGroupedPartitioning().isDefined()) {
        shared.set(Shape.NONE);
      }
    }
    return shared;
  }

  /**
   * The relation with a scan for one physical node, which is grouped by bucket if its join has
   * asked for that.
   */
  static DataSourceV2ScanRelation withOwnScan(
      DataSourceV2ScanRelation relation, CarbyneScan shared) {
    CarbyneScan own = shared.copyFor(CarbyneScan.Use.PRIVATE);
    return Scala.optional(relation.getTagValue(GROUPING))
        .filter(
            grouping ->
                ScanBuckets.of(own.leaf()).isPresent()
                    && Scala.list(relation.output())
                        .containsAll(
                            grouping.keys.stream().map(key -> key.children().head()).toList()))
        .map(
            grouping ->
                relation.copy(
                    relation.relation(),
                    own.groupedByBucket(grouping.hashed),
                    relation.output(),
                    Option.apply(Scala.seq(grouping.keys)),
                    relation.ordering()))
        .orElseGet(() -> ScanRelation.withScan(relation, own));
  }

  /** Null unless the keys are columns of one scan, and include all its bucket columns. */
  private static @Nullable Side side(LogicalPlan plan, List<Expression> keys) {
    List<Source> sources =
        keys.stream().map(key -> sourceOf(key, plan)).filter(Objects::nonNull).toList();
    if (sources.size() < keys.size()
        || sources.stream().map(Source::scan).distinct().count() != 1
        || !(sources.get(0).scan.scan() instanceof CarbyneScan scan)) {
      return null;
    }
    ScanBuckets buckets = ScanBuckets.of(scan.leaf()).orElse(null);
    if (buckets == null) {
      return null;
    }
    List<? extends Attribute> output = Scala.list(sources.get(0).scan.output());
    List<Attribute> columns = sources.stream().map(Source::column).toList();
    List<Integer> places =
        columns.stream()
            .map(column -> buckets.keys().indexOf(scan.leaf().output().get(output.indexOf(column))))
            .toList();
    return places.stream().filter(place -> place >= 0).distinct().count() == buckets.keys().size()
        ? new Side(sources.get(0).scan, buckets.bucketing(), columns, places)
        : null;
  }

  /** Follows a column down through the nodes that may keep their input's partitioning. */
  private static @Nullable Source sourceOf(Expression value, LogicalPlan plan) {
    if (!(value instanceof Attribute column)) {
      return null;
    } else if (plan instanceof DataSourceV2ScanRelation scan) {
      return Scala.list(scan.output()).stream()
          .filter(column::semanticEquals)
          .findAny()
          .map(found -> new Source(scan, found))
          .orElse(null);
    } else if (plan instanceof Project project) {
      for (NamedExpression named : Scala.list(project.projectList())) {
        if (named instanceof Alias alias && alias.exprId().equals(column.exprId())) {
          return sourceOf(alias.child(), project.child());
        }
      }
    } else if (!(plan instanceof Filter || plan instanceof Join)) {
      return null;
    }
    return Scala.list(plan.children()).stream()
        .filter(child -> child.outputSet().contains(column))
        .findAny()
        .map(child -> sourceOf(column, child))
        .orElse(null);
  }

  private static Grouping grouping(Side side) {
    int width = side.buckets.columns().size();
    List<Expression> keys = new ArrayList<>();
    for (Attribute key : side.keys) {
      int place = side.places.get(keys.size());
      BoundFunction function =
          width == 1 && place == 0
              ? new BucketFunction(side.buckets)
              : new KeyPart(side.buckets.count(), place, width, key.dataType());
      keys.add(new TransformExpression(function, Scala.seq(List.of(key)), Option.empty()));
    }
    return new Grouping(keys, side.places.stream().map(place -> place >= 0).toList());
  }
}
