package io.carbyne.spark.catalyst.scan;

import io.carbyne.format.type.Kind;
import io.carbyne.spark.catalyst.expr.StructMembers;
import io.carbyne.spark.catalyst.shim.Scala;
import io.carbyne.spark.table.SparkTable;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.CreateNamedStruct;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.objects.StaticInvoke;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.util.CharVarcharCodegenUtils;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.types.DataType;

/**
 * Removes the padding that Spark applies to each char that it reads, which hides the column from
 * the scan's filters, indexes and aggregates. Carbyne stores chars already padded.
 */
public final class SkipPadding extends Rule<LogicalPlan> {

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    List<AttributeSet> stored =
        Scala.list(plan.collectLeaves()).stream()
            .filter(leaf -> Relations.tableOf(leaf).filter(SkipPadding::hasChars).isPresent())
            .map(LogicalPlan::outputSet)
            .toList();
    if (stored.isEmpty()) {
      return plan;
    }
    return plan.transformUp(
        Scala.rewrite(
            node ->
                node.transformExpressionsUp(
                    Scala.rewrite(
                        part ->
                            unpadded(part)
                                .filter(value -> isStored(value, stored))
                                .map(SkipPadding::withoutNote)
                                .orElse(part)))));
  }

  /**
   * Returns the operand of a padding expression: the char that it pads, or the struct that it
   * copies in order to pad a field.
   */
  private static Optional<Expression> unpadded(Expression part) {
    if (part instanceof StaticInvoke call
        && call.staticObject() == CharVarcharCodegenUtils.class
        && call.functionName().equals("readSidePadding")
        && call.dataType().equals(call.arguments().head().dataType())) {
      return Optional.of(call.arguments().head());
    } else if (part instanceof If choice
        && choice.predicate() instanceof IsNull test
        && choice.trueValue() instanceof Literal absent
        && absent.value() == null
        && choice.falseValue() instanceof CreateNamedStruct copy
        && isCopy(copy, test.child())) {
      return Optional.of(test.child());
    }
    return Optional.empty();
  }

  private static boolean isCopy(CreateNamedStruct copy, Expression struct) {
    List<Expression> members = Scala.list(copy.valExprs());
    return DataType.equalsIgnoreNullability(copy.dataType(), struct.dataType())
        && IntStream.range(0, members.size())
            .allMatch(
                i ->
                    members.get(i) instanceof GetStructField member
                        && member.ordinal() == i
                        && member.child().semanticEquals(struct));
  }

  /**
   * Removes the char's length from a column's metadata. Spark has moved that metadata to the alias
   * around the padding. If the bare column kept it too, the alias would look redundant, and an
   * insert would lose the length.
   */
  private static Expression withoutNote(Expression value) {
    return value instanceof AttributeReference column
        ? CharVarcharUtils.cleanAttrMetadata(column)
        : value;
  }

  private static boolean hasChars(SparkTable table) {
    return table.definition().schema().allFields().stream()
        .anyMatch(field -> field.type().kind() == Kind.CHAR);
  }

  private static boolean isStored(Expression value, List<AttributeSet> stored) {
    return StructMembers.columnOf(value)
        .filter(column -> stored.stream().anyMatch(columns -> columns.contains(column)))
        .isPresent();
  }
}
