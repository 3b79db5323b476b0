package io.carbyne.trino;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import io.airlift.units.DataSize;
import io.airlift.units.Duration;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.storage.DiskCache;
import jakarta.validation.constraints.NotEmpty;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A catalog's settings. */
public final class CarbyneConfig {
  private String warehouse = "";
  private @Nullable String cacheDirectory;
  private @Nullable DataSize cacheSize;
  private Duration dynamicFilterWait = new Duration(1, TimeUnit.SECONDS);

  @NotEmpty(message = "give the warehouse's folder")
  public String getWarehouse() {
    return warehouse;
  }

  @Config("carbyne.warehouse")
  @ConfigDescription("The folder that holds the tables")
  public void setWarehouse(String warehouse) {
    this.warehouse = warehouse;
  }

  public Duration getDynamicFilterWait() {
    return dynamicFilterWait;
  }

  @Config("carbyne.dynamic-filtering.wait-timeout")
  @ConfigDescription("How long a scan waits for a join's keys before it plans its splits")
  public void setDynamicFilterWait(Duration dynamicFilterWait) {
    this.dynamicFilterWait = dynamicFilterWait;
  }

  public @Nullable String getCacheDirectory() {
    return cacheDirectory;
  }

  @Config("carbyne.cache.dir")
  @ConfigDescription("A folder on each node's local disk that caches remote files")
  public void setCacheDirectory(String cacheDirectory) {
    this.cacheDirectory = cacheDirectory;
  }

  public @Nullable DataSize getCacheSize() {
    return cacheSize;
  }

  @Config("carbyne.cache.size")
  @ConfigDescription("The most that the cache holds on each node")
  public void setCacheSize(DataSize cacheSize) {
    this.cacheSize = cacheSize;
  }

  Optional<DiskCache> openCache() {
    if (cacheDirectory == null && cacheSize != null) {
      throw CarbyneException.invalid(
          "carbyne.cache.size needs carbyne.cache.dir, which names the cache's folder.");
    }
    long bytes = cacheSize == null ? DiskCache.DEFAULT_BYTES : cacheSize.toBytes();
    return Optional.ofNullable(cacheDirectory).map(folder -> new DiskCache(Path.of(folder), bytes));
  }
}
