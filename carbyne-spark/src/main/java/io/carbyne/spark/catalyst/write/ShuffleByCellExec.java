package io.carbyne.spark.catalyst.write;

import com.google.common.collect.Iterators;
import io.carbyne.core.connect.ClusterCells;
import io.carbyne.format.type.Value;
import io.carbyne.spark.catalyst.shim.Scala;
import io.carbyne.spark.data.Serialized;
import io.carbyne.spark.data.SparkValues;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Objects;
import java.util.SplittableRandom;
import org.apache.spark.HashPartitioner;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.rdd.RDD;
import org.apache.spark.rdd.ShuffledRDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.UnsafeRowSerializer;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;
import scala.reflect.ClassTag$;

/**
 * Runs a {@link ShuffleByCell}. Like Spark's shuffle by range, it reads its input once for a
 * sample, and then again.
 */
public final class ShuffleByCellExec extends SparkPlan {
  private static final long serialVersionUID = 1;
  private static final int SAMPLE_ROWS = 32_768;
  private static final int MIN_SAMPLE_ROWS_OF_TASK = 32;

  /** Some of a task's rows, chosen and ordered at random, and the size of them all. */
  private record Sample(List<ClusterCells.Point> points, long rows, long bytes)
      implements Serializable {}

  /** Reads the cluster columns of rows. */
  private record Points(ShuffleByCell.Spec spec, StructType schema) implements Serializable {
    ClusterCells.Point of(InternalRow row) {
      List<@Nullable Value> values = new ArrayList<>(spec.positions().size());
      for (int position : spec.positions()) {
        values.add(
            row.isNullAt(position)
                ? null
                : SparkValues.toValue(
                    row.get(position, schema.apply(position).dataType()),
                    spec.columns().get(values.size()).type()));
      }
      return new ClusterCells.Point(values);
    }

    /** Reservoir sampling. Only the sampled rows are measured. */
    Sample sample(Iterator<InternalRow> rows, int size) {
      SplittableRandom random = new SplittableRandom(TaskContext.getPartitionId());
      UnsafeProjection binary = UnsafeProjection.create(schema);
      List<ClusterCells.Point> points = new ArrayList<>();
      LongSummaryStatistics bytes = new LongSummaryStatistics();
      long count = 0;
      while (rows.hasNext()) {
        InternalRow row = rows.next();
        long place = random.nextLong(++count);
        if (place < size) {
          ClusterCells.Point displaced =
              points.size() == place ? null : points.set((int) place, of(row).shortened());
          if (points.size() < size) {
            points.add(displaced == null ? of(row).shortened() : displaced);
          }
          bytes.accept(binary.apply(row).getSizeInBytes());
        }
      }
      return new Sample(points, count, (long) (bytes.getAverage() * (double) count));
    }

    Iterator<Tuple2<Integer, InternalRow>> keyed(Iterator<InternalRow> rows, ClusterCells cells) {
      UnsafeProjection binary = UnsafeProjection.create(schema);
      return Iterators.transform(
          rows,
          row ->
              new Tuple2<>(
                  cells.cellOf(of(row)),
                  (row instanceof UnsafeRow ? row : binary.apply(row)).copy()));
    }
  }

  private final ShuffleByCell.Spec spec;
  private final SparkPlan child;

  /** Catalyst copies a node through this, from the elements of its product. */
  public ShuffleByCellExec(ShuffleByCell.Spec spec, SparkPlan child) {
    this.spec = spec;
    this.child = child;
  }

  @Override
  public RDD<InternalRow> doExecute() {
    JavaRDD<InternalRow> rows = child.execute().toJavaRDD();
    if (rows.getNumPartitions() == 0 || (rows.getNumPartitions() == 1 && spec.tasks() <= 1)) {
      return rows.rdd();
    }
    Points points = new Points(spec, schema());
    int size = Math.max(MIN_SAMPLE_ROWS_OF_TASK, SAMPLE_ROWS / rows.getNumPartitions());
    List<Sample> samples =
        Serialized.collect(
            rows.mapPartitions(some -> List.of(points.sample(some, size)).iterator()));
    int tasks =
        spec.tasks() > 0
            ? spec.tasks()
            : ClusterCells.countFor(
                samples.stream().mapToLong(Sample::rows).sum(),
                (double) samples.stream().mapToLong(Sample::bytes).sum(),
                spec.taskBytes(),
                sparkContext().defaultParallelism());
    ClusterCells cells = new ClusterCells(uniform(samples), tasks);
    RDD<Tuple2<Integer, InternalRow>> keyed =
        rows.mapPartitionsToPair(some -> points.keyed(some, cells)).rdd();
    // The hash of a cell's number is that number.
    return new ShuffledRDD<Integer, InternalRow, InternalRow>(
            keyed,
            new HashPartitioner(tasks),
            ClassTag$.MODULE$.apply(Integer.class),
            rows.classTag(),
            rows.classTag())
        .setSerializer(new UnsafeRowSerializer(output().size(), null))
        .toJavaRDD()
        .map(Tuple2::_2)
        .rdd();
  }

  /** Takes from each task's sample in proportion to that task's rows. */
  private static List<ClusterCells.Point> uniform(List<Sample> samples) {
    double share =
        samples.stream()
            .filter(sample -> sample.rows > 0)
            .mapToDouble(sample -> sample.points.size() / (double) sample.rows)
            .min()
            .orElse(0);
    return samples.stream()
        .flatMap(sample -> sample.points.stream().limit(Math.round(share * (double) sample.rows)))
        .toList();
  }

  @Override
  public Seq<Attribute> output() {
    return child.output();
  }

  @Override
  public Seq<SparkPlan> children() {
    return Scala.seq(List.of(child));
  }

  @Override
  public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
    return new ShuffleByCellExec(spec, children.head());
  }

  @Override
  public int productArity() {
    return 2;
  }

  @Override
  public Object productElement(int index) {
    return List.of(spec, child).get(index);
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof ShuffleByCellExec;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ShuffleByCellExec that
        && spec.equals(that.spec)
        && child.equals(that.child);
  }

  @Override
  public int hashCode() {
    return Objects.hash(spec, child);
  }
}
