package io.carbyne.core.derived;

import io.carbyne.core.datamap.DataMapKind;
import io.carbyne.core.index.IndexKind;
import io.carbyne.core.meta.DataMap;
import io.carbyne.core.preaggregate.PreAggregateKind;
import io.carbyne.core.scan.TableReader;

/** Chooses the code that builds and checks the files of an index or a pre-aggregate. */
public final class DataMapKinds {
  private DataMapKinds() {}

  public static DataMapKind of(DataMap dataMap, TableReader table) {
    return dataMap.isIndex() ? new IndexKind(dataMap) : new PreAggregateKind(dataMap, table);
  }
}
