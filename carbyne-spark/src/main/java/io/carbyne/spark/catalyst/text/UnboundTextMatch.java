package io.carbyne.spark.catalyst.text;

import io.carbyne.format.CarbyneException;
import io.carbyne.spark.catalyst.expr.TextMatchFunction;
import io.carbyne.spark.catalyst.shim.Scala;
import java.util.List;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExpressionInfo;
import org.apache.spark.sql.connector.catalog.functions.ScalarFunction;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import scala.Tuple3;

/** A text search as it is written, before {@link BindTextMatch} has found its table. */
public record UnboundTextMatch(boolean limited) implements ScalarFunction<Boolean> {
  public static void addTo(SparkSessionExtensions extensions) {
    for (UnboundTextMatch function :
        List.of(new UnboundTextMatch(false), new UnboundTextMatch(true))) {
      extensions.injectFunction(
          new Tuple3<>(
              FunctionIdentifier.apply(function.name()),
              new ExpressionInfo(UnboundTextMatch.class.getName(), function.name()),
              arguments -> function.call(Scala.list(arguments))));
    }
    extensions.injectResolutionRule(spark -> new BindTextMatch());
  }

  private Expression call(List<Expression> arguments) {
    if (arguments.size() != inputTypes().length) {
      throw misuse();
    }
    return new UnboundCall(this, Scala.seq(arguments));
  }

  CarbyneException misuse() {
    return CarbyneException.invalid(
        limited
            ? "Write TEXT_MATCH_WITH_LIMIT('column:word', 10), with a constant text and a constant limit of 0 or more."
            : "Write TEXT_MATCH('column:word'), with a constant text.");
  }

  @Override
  public String name() {
    return limited ? "text_match_with_limit" : TextMatchFunction.NAME;
  }

  @Override
  public String canonicalName() {
    return "unbound " + name();
  }

  @Override
  public DataType[] inputTypes() {
    return limited
        ? new DataType[] {DataTypes.StringType, DataTypes.IntegerType}
        : new DataType[] {DataTypes.StringType};
  }

  @Override
  public DataType resultType() {
    return DataTypes.BooleanType;
  }

  @Override
  public Boolean produceResult(InternalRow arguments) {
    throw noTable();
  }

  static CarbyneException noTable() {
    return CarbyneException.invalid(
        "TEXT_MATCH searches the columns of a Carbyne table, and none is read here. Put it in a query on one.");
  }
}
