package io.carbyne.core.scan;

import io.carbyne.format.filter.Filter;
import io.carbyne.format.filter.Operator;
import io.carbyne.format.type.Value;
import java.io.Serializable;
import java.util.List;

/** One key of an ORDER BY. */
public record ColumnOrder(int columnId, boolean descending, boolean nullsFirst)
    implements Serializable {
  /** Whether it is the order that files are sorted in. */
  boolean isStoredOrder() {
    return !descending && nullsFirst;
  }

  boolean isReverseOfStoredOrder() {
    return descending && !nullsFirst;
  }

  /** The rows that come before every value. */
  Filter leadingNulls() {
    return nullsFirst ? new Filter.IsNull(columnId, false) : Filter.Constant.FALSE;
  }

  /** The rows that come no later than a value. */
  Filter upTo(Value last) {
    Operator operator = descending ? Operator.GREATER_OR_EQUAL : Operator.LESS_OR_EQUAL;
    return Filter.or(List.of(leadingNulls(), new Filter.Compare(columnId, operator, last)));
  }
}
