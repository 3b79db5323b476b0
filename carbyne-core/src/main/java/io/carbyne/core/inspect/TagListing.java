package io.carbyne.core.inspect;

import io.carbyne.core.meta.Tag;
import io.carbyne.format.type.Schema;
import io.carbyne.format.vector.BatchReader;
import java.util.TreeMap;
import java.util.function.Function;

/** A row for each tag, in the order of their names. */
public final class TagListing implements Listing {
  private static final ListingColumns<Tag> COLUMNS =
      new ListingColumns<Tag>()
          .text("name", Tag::name)
          .number("version", Tag::version)
          .time("created_at", Tag::time);

  @Override
  public Schema schema() {
    return COLUMNS.schema();
  }

  @Override
  public BatchReader read(Inventory table, Units units) {
    return COLUMNS.read(
        new TreeMap<>(table.snapshot().tags()).values().iterator(), Function.identity());
  }
}
