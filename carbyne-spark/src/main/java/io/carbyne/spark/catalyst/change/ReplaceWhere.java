package io.carbyne.spark.catalyst.change;

import io.carbyne.core.meta.OverwriteMode;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.spark.catalyst.scan.Relations;
import io.carbyne.spark.catalyst.shim.Scala;
import io.carbyne.spark.catalyst.write.OverwriteOrigin;
import io.carbyne.spark.options.TableOptions;
import io.carbyne.spark.options.WriteOptions;
import io.carbyne.spark.table.SparkTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.CheckInvariant;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OverwriteByExpression;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.RowLevelWrite;
import org.apache.spark.sql.catalyst.plans.logical.V2WriteCommand;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import scala.Option;
import scala.Tuple2;

/**
 * An overwrite of the rows that meet a condition, on any columns: SQL's REPLACE WHERE, {@code
 * writeTo(...).overwrite(condition)} and the option {@code replaceWhere}. The new rows must meet it
 * too, or running the write again would repeat them.
 */
public final class ReplaceWhere extends Rule<LogicalPlan> {
  private final SparkSession spark;

  public ReplaceWhere(SparkSession spark) {
    this.spark = spark;
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return plan.resolveOperators(Scala.rewrite(this::rewrite));
  }

  private LogicalPlan rewrite(LogicalPlan plan) {
    if (!(plan instanceof V2WriteCommand write)
        || plan instanceof RowLevelWrite
        || !plan.resolved()
        || Relations.tableOf(write.table()).isEmpty()) {
      return plan;
    }
    Optional<Expression> option =
        new WriteOptions(Relations.optionsOf(write)).replaceWhere().map(this::parse);
    Optional<Expression> given = OverwriteOrigin.conditionOf(write).map(ReplaceWhere::byName);
    if (option.isPresent() && !OverwriteOrigin.choosesNothing(write)) {
      throw CarbyneException.invalid(
          "%s needs the mode overwrite, with no other choice of rows. Use that mode, or remove the option.",
          TableOptions.REPLACE_WHERE);
    }
    return option.or(() -> given).map(condition -> replace(write, condition)).orElse(plan);
  }

  private Expression parse(String condition) {
    try {
      return spark.sessionState().sqlParser().parseExpression(condition);
    } catch (ParseException e) {
      throw new CarbyneException(
          ErrorCode.INVALID_ARGUMENT,
          "%s must be a condition in SQL, as in \"day = '2024-03-01'\". %s"
              .formatted(TableOptions.REPLACE_WHERE, e.getMessage()),
          e);
    }
  }

  /** The condition is applied to the old rows and to the new, whose columns share only names. */
  private static Expression byName(Expression resolved) {
    return resolved.transform(
        Scala.rewrite(
            part ->
                part instanceof AttributeReference column
                    ? UnresolvedAttribute.quoted(column.name())
                    : part));
  }

  private LogicalPlan replace(V2WriteCommand write, Expression condition) {
    DataSourceV2Relation relation = (DataSourceV2Relation) write.table();
    LogicalPlan rows = checked(write.query(), relation, condition);
    // A table that is being created has no rows to find.
    if (relation.table() instanceof SparkTable table) {
      relation =
          Relations.over(
              table.overwrittenWhere(
                  transaction -> RowSearch.find(spark, table, condition, transaction)),
              relation);
    }
    Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    options.putAll(Relations.optionsOf(write));
    if (new WriteOptions(options).isDynamic()) {
      throw CarbyneException.invalid(
          "An overwrite by a condition cannot be dynamic. Remove %s.",
          TableOptions.PARTITION_OVERWRITE_MODE);
    }
    options.remove(TableOptions.REPLACE_WHERE);
    // An overwrite by a condition is static, whatever mode the session has set.
    options.put(TableOptions.PARTITION_OVERWRITE_MODE, OverwriteMode.STATIC.name());
    return OverwriteByExpression.byName(relation, rows, Literal.TrueLiteral(), Scala.map(options));
  }

  private LogicalPlan checked(LogicalPlan query, DataSourceV2Relation table, Expression condition) {
    List<AttributeReference> columns = Scala.list(table.output());
    List<Attribute> given = Scala.list(query.output());
    List<NamedExpression> named = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      // With the column's metadata, a char compares as it does in the table.
      named.add(
          new Alias(
              given.get(i),
              columns.get(i).name(),
              NamedExpression.newExprId(),
              Scala.seq(List.of()),
              Option.apply(columns.get(i).metadata()),
              Scala.seq(List.of())));
    }
    Filter analyzed =
        (Filter) Plans.analyze(spark, new Filter(condition, new Project(Scala.seq(named), query)));
    Expression resolved = analyzed.condition();
    if (!resolved.deterministic() || SubqueryExpression.hasSubquery(resolved)) {
      throw CarbyneException.invalid(
          "The condition of an overwrite cannot have a subquery or a random value. Use MERGE.");
    }
    List<Tuple2<String, Expression>> shown =
        Scala.list(resolved.references().toSeq()).stream()
            .map(column -> new Tuple2<String, Expression>(column.name(), column))
            .toList();
    return new Filter(
        new CheckInvariant(
            new EqualNullSafe(resolved, Literal.TrueLiteral()),
            Scala.seq(shown),
            "'no new row lies outside the condition of the overwrite'",
            resolved.sql()),
        analyzed.child());
  }
}
