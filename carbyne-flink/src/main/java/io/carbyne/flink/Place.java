package io.carbyne.flink;

import io.carbyne.core.connect.Catalog;
import io.carbyne.core.connect.TableHandle;
import io.carbyne.format.storage.Storage;
import io.carbyne.sdk.Locations;
import java.io.Serializable;
import java.util.Map;

/** Where a table is, in a form that travels with a job. */
record Place(String path, Map<String, String> hadoop) implements Serializable {
  Storage storage() {
    return new Locations(hadoop).folder(path);
  }

  TableHandle open() {
    return new Catalog().table(storage());
  }

  /** The settings may hold secrets. */
  @Override
  public String toString() {
    return path;
  }
}
