package io.carbyne.spark.catalyst.scan;

import io.carbyne.core.meta.Bucketing;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Value;
import io.carbyne.spark.data.SparkTypes;
import io.carbyne.spark.data.SparkValues;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.catalog.functions.ScalarFunction;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** The bucket of a row, as a function of its bucket columns that Spark can call. */
public final class BucketFunction implements ScalarFunction<Integer> {
  private static final long serialVersionUID = 1;

  private final Bucketing buckets;
  private final DataType[] types;

  public BucketFunction(Bucketing buckets) {
    this.buckets = buckets;
    this.types = buckets.columns().stream().map(SparkTypes::inQueries).toArray(DataType[]::new);
  }

  @Override
  public String name() {
    return "bucket";
  }

  /** Spark takes functions of one name to agree, and this one agrees with no other format's. */
  @Override
  public String canonicalName() {
    return "carbyne.bucket(%s)".formatted(buckets.count());
  }

  @Override
  public DataType[] inputTypes() {
    return types.clone();
  }

  @Override
  public DataType resultType() {
    return DataTypes.IntegerType;
  }

  @Override
  public boolean isResultNullable() {
    return false;
  }

  @Override
  public Integer produceResult(InternalRow input) {
    List<@Nullable Value> values = new ArrayList<>();
    for (Field column : buckets.columns()) {
      int i = values.size();
      values.add(
          input.isNullAt(i) ? null : SparkValues.toValue(input.get(i, types[i]), column.type()));
    }
    return buckets.bucketOf(values);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof BucketFunction that && buckets.equals(that.buckets);
  }

  @Override
  public int hashCode() {
    return buckets.hashCode();
  }
}
