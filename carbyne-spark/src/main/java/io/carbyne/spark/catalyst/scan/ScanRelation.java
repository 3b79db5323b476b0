package io.carbyne.spark.catalyst.scan;

import io.carbyne.core.plan.LeafNode;
import io.carbyne.core.plan.ScanNode;
import io.carbyne.core.plan.ValuesNode;
import io.carbyne.spark.catalyst.expr.ExprTranslator;
import io.carbyne.spark.catalyst.expr.ScanColumns;
import io.carbyne.spark.catalyst.shim.Scala;
import io.carbyne.spark.read.CarbyneScanBuilder;
import io.carbyne.spark.read.PlannedScan;
import io.carbyne.spark.read.PlannedTable;
import io.carbyne.spark.table.SparkTable;
import java.util.Optional;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;

/**
 * A leaf of Catalyst's plan that reads a Carbyne table. Spark plans subqueries first, so their
 * leaves already hold a scan when the query around them is optimized.
 *
 * @param node either the relation, or Spark's planned scan of it
 */
public record ScanRelation(LogicalPlan node, DataSourceV2Relation relation, LeafNode leaf) {
  public static Optional<ScanRelation> of(LogicalPlan node) {
    if (node instanceof DataSourceV2ScanRelation planned
        && planned.scan() instanceof PlannedScan scan) {
      return Optional.of(new ScanRelation(node, planned.relation(), scan.leaf()));
    }
    // Creating the scan builder makes the table validate the read's options, as it does when Spark
    // asks.
    return node instanceof DataSourceV2Relation relation
            && isOurs(relation)
            && ((SupportsRead) relation.table()).newScanBuilder(relation.options())
                instanceof CarbyneScanBuilder builder
        ? Optional.of(new ScanRelation(node, relation, builder.scan()))
        : Optional.empty();
  }

  /** Whether a node reads a Carbyne table. Unlike {@link #of}, this costs nothing. */
  public static boolean isOurs(LogicalPlan node) {
    if (node instanceof DataSourceV2ScanRelation planned) {
      return planned.scan() instanceof PlannedScan;
    }
    return node instanceof DataSourceV2Relation relation
        && relation.table() instanceof SupportsRead table
        && (table instanceof PlannedTable || SparkTable.of(table).isPresent());
  }

  public ScanNode scan() {
    return leaf.scan();
  }

  public boolean isPlanned() {
    return node instanceof DataSourceV2ScanRelation;
  }

  /** Whether the leaf returns the table's rows rather than aggregates of them. */
  public boolean givesRows() {
    return leaf instanceof ScanNode
        || (leaf instanceof ValuesNode values && values.measures().isEmpty());
  }

  /** Translates expressions over the leaf's attributes to ones over a scan of the same table. */
  public ExprTranslator translator(ScanNode scan) {
    return new ExprTranslator(new ScanColumns(scan, Scala.list(relation.output())));
  }

  /** Returns this leaf with the same attributes, over a narrower scan whose slots are field ids. */
  public LogicalPlan over(ScanNode narrower) {
    if (narrower.equals(scan())) {
      return node;
    } else if (node instanceof DataSourceV2ScanRelation planned) {
      return withScan(planned, PlannedScan.of(leaf.over(narrower), planned.scan().readSchema()));
    }
    return relation.copy(
        new PlannedTable(narrower),
        relation.output(),
        relation.catalog(),
        relation.identifier(),
        relation.options(),
        relation.timeTravelSpec());
  }

  public static DataSourceV2ScanRelation withScan(
      DataSourceV2ScanRelation planned, PlannedScan scan) {
    return planned.copy(
        planned.relation(),
        scan,
        planned.output(),
        planned.keyGroupedPartitioning(),
        planned.ordering());
  }
}
