package io.carbyne.flink;

import io.carbyne.core.connect.Catalog;
import io.carbyne.core.connect.TableHandle;
import io.carbyne.format.storage.Storage;
import io.carbyne.sdk.Locations;
import java.io.Serializable;
import java.util.Map;

/** A table's path and Hadoop settings, in a form that can be serialized with a job. */
record TableLocation(String path, Map<String, String> hadoop) implements Serializable {
  Storage storage() {
    return new Locations(hadoop).folder(path);
  }

  TableHandle open() {
    return new Catalog().table(storage());
  }

  /** Prints only the path, since the settings may hold secrets. */
  @Override
  public String toString() {
    return path;
  }
}
