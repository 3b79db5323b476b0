package io.carbyne.spark.catalyst.expr;

import io.carbyne.core.expr.TextMatch;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.catalog.functions.ScalarFunction;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * A text search whose arguments are its query and then the columns that it reads. A scan usually
 * takes it over; anywhere else Spark runs it row by row, to the same effect.
 */
public final class TextMatchFunction implements ScalarFunction<Boolean> {
  public static final String NAME = "text_match";

  private static final long serialVersionUID = 1;

  private final TextMatch search;
  private final List<DataType> inputTypes;
  private transient @Nullable Predicate<List<@Nullable String>> matcher;

  public TextMatchFunction(TextMatch search, List<DataType> inputTypes) {
    this.search = search;
    this.inputTypes = List.copyOf(inputTypes);
  }

  TextMatch search() {
    return search;
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public String canonicalName() {
    return NAME;
  }

  @Override
  public DataType[] inputTypes() {
    return inputTypes.toArray(DataType[]::new);
  }

  @Override
  public DataType resultType() {
    return DataTypes.BooleanType;
  }

  @Override
  public boolean isResultNullable() {
    return false;
  }

  @Override
  public synchronized Boolean produceResult(InternalRow arguments) {
    List<@Nullable String> values = new ArrayList<>();
    for (int i = 1; i < inputTypes.size(); i++) {
      values.add(arguments.isNullAt(i) ? null : arguments.getString(i));
    }
    if (matcher == null) {
      matcher = search.newMatcher();
    }
    return matcher.test(values);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TextMatchFunction that && search.equals(that.search);
  }

  @Override
  public int hashCode() {
    return search.hashCode();
  }

  @Override
  public String toString() {
    return NAME;
  }
}
