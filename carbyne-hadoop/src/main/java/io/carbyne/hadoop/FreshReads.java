package io.carbyne.hadoop;

import org.apache.hadoop.conf.Configuration;

/** Turns off the client features that can return stale data, and so miss a commit. */
final class FreshReads {
  private static final String NAME_SERVICE_PREFIX = "dfs.client.failover.proxy.provider.";

  private FreshReads() {}

  static void require(Configuration settings) {
    // S3A's analytics stream caches a file's length and bytes by name, but the log reuses its names
    // after DROP and CREATE. Carbyne does its own read-ahead, so the classic stream is no slower.
    setForEveryBucket(settings, "input.stream.type", "classic");
    setForEveryBucket(settings, "prefetch.enabled", "false");

    // An HDFS observer node lags, unless the client first asks the active node how far it has got.
    // A client that uses no observer ignores this.
    for (String service : settings.getPropsWithPrefix(NAME_SERVICE_PREFIX).keySet()) {
      settings.set("dfs.client.failover.observer.auto-msync-period." + service, "0");
    }
    // With this setting on, a router sends reads to observers, and the client never syncs with the
    // active node.
    settings.setBoolean("dfs.client.rbf.observer.read.enable", false);
  }

  private static void setForEveryBucket(Configuration settings, String option, String value) {
    settings.set("fs.s3a." + option, value);
    settings.getPropsWithPrefix("fs.s3a.bucket.").keySet().stream()
        .filter(key -> key.endsWith("." + option))
        .forEach(key -> settings.unset("fs.s3a.bucket." + key));
  }
}
