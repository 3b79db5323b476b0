package io.carbyne.spark.catalyst.expr;

import io.carbyne.spark.catalyst.shim.Scala;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.analysis.TypeCheckResult;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.ImplicitCastInputTypes;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenFallback;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.connector.catalog.functions.ScalarFunction;
import org.apache.spark.sql.types.AbstractDataType;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * A call of one of Carbyne's own SQL functions. It is not Spark's {@code ApplyFunctionExpression},
 * which Spark would offer to every data source, and which fails an assertion in Spark 4.1 when a
 * Boolean one stands inside another expression.
 */
public final class NamedCall extends Expression
    implements CodegenFallback, ImplicitCastInputTypes, UserDefinedExpression, Serializable {
  private static final long serialVersionUID = 1;

  private final ScalarFunction<?> function;
  private final Seq<Expression> arguments;

  /** Catalyst copies a call through this, from the elements of its product. */
  public NamedCall(ScalarFunction<?> function, Seq<Expression> arguments) {
    this.function = function;
    this.arguments = arguments;
  }

  public ScalarFunction<?> function() {
    return function;
  }

  @Override
  public String name() {
    return function.name();
  }

  @Override
  public String prettyName() {
    return name();
  }

  @Override
  public DataType dataType() {
    return function.resultType();
  }

  @Override
  public boolean nullable() {
    return function.isResultNullable();
  }

  @Override
  public boolean foldable() {
    return arguments.forall(Expression::foldable);
  }

  @Override
  public Seq<AbstractDataType> inputTypes() {
    return Scala.seq(List.of(function.inputTypes()));
  }

  @Override
  public TypeCheckResult checkInputDataTypes() {
    return ImplicitCastInputTypes.super.checkInputDataTypes();
  }

  @Override
  public @Nullable Object eval(InternalRow row) {
    Object[] values = new Object[arguments.size()];
    Arrays.setAll(values, i -> arguments.apply(i).eval(row));
    return function.produceResult(new GenericInternalRow(values));
  }

  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode result) {
    return CodegenFallback.super.doGenCode(context, result);
  }

  @Override
  public Seq<Expression> children() {
    return arguments;
  }

  @Override
  public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
    return new NamedCall(function, children);
  }

  @Override
  public scala.collection.Iterator<Object> flatArguments() {
    return Scala.<Object>seq(Scala.list(arguments)).iterator();
  }

  @Override
  public int productArity() {
    return 2;
  }

  @Override
  public Object productElement(int index) {
    return List.of(function, arguments).get(index);
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof NamedCall;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof NamedCall that
        && function.equals(that.function)
        && arguments.equals(that.arguments);
  }

  @Override
  public int hashCode() {
    return Objects.hash(name(), arguments);
  }
}
