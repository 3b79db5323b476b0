package io.carbyne.core.connect;

import io.carbyne.core.index.LookupCache;

/** Lets the tests of connectors check which catalogs share a cache. */
public final class CatalogCaches {
  private CatalogCaches() {}

  public static LookupCache of(Catalog catalog) {
    return catalog.cache();
  }
}
