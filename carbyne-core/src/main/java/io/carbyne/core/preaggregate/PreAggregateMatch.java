package io.carbyne.core.preaggregate;

import io.carbyne.core.expr.Aggregation;
import io.carbyne.core.meta.DataMap;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.filter.Filter;

/**
 * Tests whether a pre-aggregate, which need not exist yet, could answer an aggregation of the rows
 * that pass a filter.
 */
public record PreAggregateMatch(Snapshot snapshot, Filter filter, Aggregation wanted) {
  public boolean isAnsweredBy(PreAggregate stored) {
    try {
      Rollup.of(stored, snapshot, filter, wanted);
      return true;
    } catch (Rollup.Mismatch e) {
      return false;
    }
  }

  public boolean isAnsweredBy(DataMap dataMap) {
    try {
      return !dataMap.isIndex()
          && isAnsweredBy(PreAggregate.of(dataMap, snapshot.definition().schema()));
    } catch (CarbyneException e) {
      if (e.code() != ErrorCode.FORMAT_TOO_NEW) {
        throw e;
      }
      return false;
    }
  }
}
