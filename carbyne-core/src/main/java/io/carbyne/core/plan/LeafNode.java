package io.carbyne.core.plan;

import java.util.List;
import java.util.function.UnaryOperator;

/** A node that reads one table. A plan that the core has taken over wholly is a single leaf. */
public sealed interface LeafNode extends Plan permits ScanNode, PartialScanNode, ValuesNode {
  /** The table's rows that the node gives, or that it was computed from. */
  ScanNode scan();

  /**
   * Returns this node's work over a narrower scan, which leaves out rows that the query does not
   * need.
   */
  LeafNode over(ScanNode narrower);

  /** A guess at the size of the result, which errs on the high side. */
  Estimate estimate();

  /** For EXPLAIN: what is read, and what each index and pre-aggregate does. */
  String describe();

  record Estimate(long rows, double bytesPerRow) {}

  @Override
  default List<Plan> inputs() {
    return List.of();
  }

  @Override
  default Plan mapInputs(UnaryOperator<Plan> mapping) {
    return this;
  }

  @Override
  default List<LeafNode> leaves() {
    return List.of(this);
  }
}
