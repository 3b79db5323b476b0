package io.carbyne.spark.catalyst.sql;

import io.carbyne.spark.catalog.TableName;
import io.carbyne.spark.catalyst.shim.Catalogs;
import io.carbyne.spark.catalyst.shim.Scala;
import io.carbyne.spark.catalyst.write.WriterCalls;
import io.carbyne.spark.stream.Streams;
import io.carbyne.spark.table.SparkTable;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.parser.ParameterContext;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.internal.VariableSubstitution;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import scala.collection.immutable.Seq;

/** Parses the dialect's statements, and passes everything else on untouched. */
public final class CarbyneParser implements ParserInterface {
  private final SparkSession spark;
  private final ParserInterface next;
  private final Statements statements;
  private final WriterCalls writerCalls;
  private final Runnable beforeUse;
  private final UnaryOperator<LogicalPlan> afterParsing;

  public CarbyneParser(
      SparkSession spark,
      ParserInterface next,
      Streams streams,
      WriterCalls writerCalls,
      Runnable beforeUse,
      UnaryOperator<LogicalPlan> afterParsing) {
    this.afterParsing = afterParsing;
    this.statements = new Statements(spark, next, streams);
    this.spark = spark;
    this.next = next;
    this.writerCalls = writerCalls;
    this.beforeUse = beforeUse;
  }

  private interface Parse {
    LogicalPlan apply(String sql) throws ParseException;
  }

  @Override
  public LogicalPlan parsePlan(String sql) throws ParseException {
    return afterParsing.apply(parse(sql, next::parsePlan));
  }

  @Override
  public LogicalPlan parsePlanWithParameters(String sql, ParameterContext parameters)
      throws ParseException {
    return afterParsing.apply(parse(sql, text -> next.parsePlanWithParameters(text, parameters)));
  }

  private LogicalPlan parse(String sql, Parse theirs) throws ParseException {
    beforeUse.run();
    Script script = new Script(new VariableSubstitution().substitute(sql));
    DialectParser.StatementContext ours = script.parse().orElse(null);
    if (ours != null && !mayBeTheirs(ours)) {
      return statements.plan(ours);
    }
    try {
      return theirs.apply(
          script
              .withoutStoredBy()
              .or(() -> script.withoutTuples(table -> TableName.find(spark, table).isPresent()))
              .orElse(sql));
    } catch (ParseException e) {
      if (ours != null) {
        return statements.plan(ours);
      }
      script
          .mistake()
          .ifPresent(
              mistake -> {
                throw mistake;
              });
      throw e;
    }
  }

  /**
   * Whether a statement may be meant for another parser. Hive tables support LOAD DATA too, Delta
   * tables have a history, and a table may be named history or detail.
   */
  private boolean mayBeTheirs(DialectParser.StatementContext statement) {
    if (statement instanceof DialectParser.ChangeContext) {
      // Spark has its own CHANGE a TYPE int, which renames nothing.
      return true;
    }
    if (statement instanceof DialectParser.StreamContext
        || statement instanceof DialectParser.AdviceContext
        || statement instanceof DialectParser.DroppedContext) {
      return false;
    } else if (statement instanceof DialectParser.DataMapContext dataMap) {
      return DataMapStatements.mayBeTheirs(spark, dataMap.dataMapStatement());
    }
    List<String> table = Statements.table(statement);
    Optional<Table> found = TableName.findAny(spark, table);
    return (found.isPresent() || Catalogs.isTemporaryView(spark, table))
        ? found.flatMap(SparkTable::of).isEmpty() && !Statements.isOfSegments(statement)
        : (statement instanceof DialectParser.HistoryContext
                || statement instanceof DialectParser.DetailContext)
            && TableName.exists(spark, List.of(statement.getChild(1).getText()));
  }

  @Override
  public Expression parseExpression(String sql) throws ParseException {
    return next.parseExpression(sql);
  }

  @Override
  public TableIdentifier parseTableIdentifier(String sql) throws ParseException {
    return next.parseTableIdentifier(sql);
  }

  @Override
  public FunctionIdentifier parseFunctionIdentifier(String sql) throws ParseException {
    return next.parseFunctionIdentifier(sql);
  }

  @Override
  public Seq<String> parseMultipartIdentifier(String sql) throws ParseException {
    beforeUse.run();
    return Scala.seq(
        writerCalls.afterParsing(spark, Scala.list(next.parseMultipartIdentifier(sql))));
  }

  @Override
  public LogicalPlan parseQuery(String sql) throws ParseException {
    return next.parseQuery(sql);
  }

  @Override
  public StructType parseRoutineParam(String sql) throws ParseException {
    return next.parseRoutineParam(sql);
  }

  @Override
  public StructType parseTableSchema(String sql) throws ParseException {
    return next.parseTableSchema(sql);
  }

  @Override
  public DataType parseDataType(String sql) throws ParseException {
    return next.parseDataType(sql);
  }
}
