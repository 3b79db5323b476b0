package io.carbyne.spark.read;

import io.carbyne.core.join.JoinInput.Narrowing;
import io.carbyne.core.scan.TableScan;
import io.carbyne.format.filter.Filter;
import io.carbyne.format.type.Schema;
import io.carbyne.spark.data.HideNestedCalls;
import io.carbyne.spark.data.Scala;
import io.carbyne.spark.data.SparkTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Strategy$;
import scala.Option;

/** A table's rows under the conditions that its scan can take, for a rule that plans the scan. */
public final class FilteredRows {
  final ScanSource source;

  private final List<Expression> left = new ArrayList<>();
  private final TableScan scan;
  private final String description;

  /** The rows that a scan of the source gives, if it is a plain one with no limit. */
  public static Optional<TableScan> behind(Scan planned) {
    TableScan scan =
        planned instanceof DriverScan found
            ? found.scan()
            : planned instanceof CarbyneScan plain ? ((ScanBatch) plain.toBatch()).scan() : null;
    return Optional.ofNullable(scan).filter(rows -> !rows.isLimited());
  }

  /** The rows of a scan of the source that also meet some conditions. */
  public FilteredRows(ScanSource source, TableScan start, List<Expression> conditions) {
    this.source = source;
    Predicates predicates = Predicates.of(source);
    List<Filter> filters = new ArrayList<>();
    List<Predicate> pushed = new ArrayList<>();
    for (Expression condition : conditions) {
      Optional<Predicate> predicate = asPredicate(condition);
      Optional<Filter> filter = predicate.flatMap(predicates::translate);
      if (filter.isPresent()) {
        filters.add(filter.get());
        pushed.add(predicate.orElseThrow());
      } else {
        left.add(condition);
      }
    }
    scan = filters.isEmpty() ? start : start.where(Filter.and(filters));
    description =
        source.name()
            + ", filters "
            + pushed
            + (start.filter().equals(source.narrowing()) ? "" : " and those of the subquery");
  }

  FilteredRows(FilteredRows all, List<Narrowing> narrowings) {
    source = all.source.narrowed(narrowings);
    left.addAll(all.left);
    scan = ScanSource.narrow(all.scan, narrowings);
    description = all.description;
  }

  private static Optional<Predicate> asPredicate(Expression condition) {
    return Scala.optional(
        DataSourceV2Strategy$.MODULE$.translateFilterV2WithMapping(
            HideNestedCalls.in(condition), Option.empty()));
  }

  /** Whether a scan of the source would take a condition. */
  public static boolean takes(ScanSource source, Expression condition) {
    return asPredicate(condition).flatMap(Predicates.of(source)::translate).isPresent();
  }

  public TableScan scan() {
    return scan;
  }

  /** The conditions that the scan does not take. */
  public List<Expression> conditionsLeft() {
    return left;
  }

  /** The scan that would give Spark these columns. */
  CarbyneScan plain(Schema columns) {
    Projection projection = new Projection(SparkTypes.inQueries(columns), columns);
    return new CarbyneScan(source, scan, projection, List.of(), description);
  }
}
