package io.carbyne.hadoop;

import io.carbyne.format.storage.Storage;
import io.carbyne.format.storage.StorageFinder;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** Reads Hadoop's settings from the class path, and overrides them with the given settings. */
public final class HadoopFinder implements StorageFinder {
  @Override
  public Storage at(String location, Map<String, String> settings) {
    Configuration configuration = new Configuration();
    settings.forEach((key, value) -> configuration.set(key, value, HadoopSettings.FOR_STORAGE));
    return HadoopStorage.at(new Path(location), configuration);
  }
}
