package io.carbyne.flink;

import io.carbyne.core.catalog.Tables;
import io.carbyne.core.txn.Table;
import io.carbyne.format.storage.Storage;
import io.carbyne.sdk.Locations;
import java.io.Serializable;
import java.util.Map;

/** Where a table is, in a form that travels with a job. */
record Place(String path, Map<String, String> hadoop) implements Serializable {
  Storage storage() {
    return new Locations(hadoop).folder(path);
  }

  Table open() {
    return new Tables().at(storage());
  }

  /** The settings may hold secrets. */
  @Override
  public String toString() {
    return path;
  }
}
