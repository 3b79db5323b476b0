package io.carbyne.core.sort;

import io.carbyne.format.type.Layout;
import io.carbyne.format.type.OrderKeys;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.BytesVector;
import io.carbyne.format.vector.LongVector;
import io.carbyne.format.vector.Vector;
import java.util.List;

/** Orders rows by some of their atomic columns: ascending, with nulls first. */
public record RowOrder(List<Integer> columns) {
  public RowOrder {
    columns = List.copyOf(columns);
  }

  public int compare(List<Vector> left, int leftRow, List<Vector> right, int rightRow) {
    return compareFrom(0, left, leftRow, right, rightRow);
  }

  int compareFrom(int key, List<Vector> left, int leftRow, List<Vector> right, int rightRow) {
    int comparison = 0;
    for (int i = key; comparison == 0 && i < columns.size(); i++) {
      int column = columns.get(i);
      comparison = compare(left.get(column), leftRow, right.get(column), rightRow);
    }
    return comparison;
  }

  /** Compares two values of one type, ascending with nulls first. */
  public static int compare(Vector left, int leftRow, Vector right, int rightRow) {
    if (left.isNull(leftRow) || right.isNull(rightRow)) {
      return Boolean.compare(right.isNull(rightRow), left.isNull(leftRow));
    }
    if (left instanceof BytesVector bytes) {
      return bytes.compare(leftRow, (BytesVector) right, rightRow);
    }
    Layout layout = left.type().layout();
    return Long.compare(
        OrderKeys.of(((LongVector) left).get(leftRow), layout),
        OrderKeys.of(((LongVector) right).get(rightRow), layout));
  }

  /** The first row of a sorted batch, from {@code from} on, that lies after another row. */
  int firstAfter(Batch sorted, int from, Batch other, int otherRow) {
    int low = from;
    for (int high = sorted.rowCount(); low < high; ) {
      int middle = (low + high) >>> 1;
      if (compare(sorted.columns(), middle, other.columns(), otherRow) > 0) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }
}
