package io.carbyne.core.meta;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.carbyne.format.filter.Filter;
import io.carbyne.format.type.Value;
import java.util.Map;
import java.util.Set;

/**
 * Rewrites a filter on a table's current columns as a filter on the columns of an older file.
 *
 * @param added the ids of the fields that the file lacks
 * @param widenings by field id, the changes of type since the file was written
 * @param defaults by field id, the value of an added field. Other added fields are null
 */
record StoredFilter(
    Set<Integer> added, Map<Integer, Widening> widenings, Map<Integer, Value> defaults)
    implements Filter.ShapeVisitor<Filter> {
  @Override
  public Filter constant(Filter.Constant constant) {
    return constant;
  }

  @Override
  public Filter and(Filter.And and) {
    return and.mapTests(test -> test.accept(this));
  }

  @Override
  public Filter or(Filter.Or or) {
    return or.mapTests(test -> test.accept(this));
  }

  @Override
  public Filter leaf(Filter.Leaf leaf) {
    if (added.contains(leaf.columnId())) {
      return Filter.Constant.of(leaf.holdsFor(defaults.get(leaf.columnId())));
    }
    Widening widening = widenings.get(leaf.columnId());
    return widening != null && leaf instanceof Filter.ValueTest test ? widening.narrow(test) : leaf;
  }

  @Override
  public Filter contains(Filter.Contains test) {
    return added.contains(test.listId())
        ? Filter.Constant.FALSE
        : new Filter.Contains(test.listId(), (Filter.In) leaf(test.members()), test.negated());
  }

  @Override
  public Filter atKey(Filter.AtKey entry) {
    if (leaf(entry.keyTest()) instanceof Filter.In keys && !keys.values().isEmpty()) {
      return leaf(entry.test())
          .mapLeaves(
              test -> new Filter.AtKey(entry.mapId(), entry.keyId(), keys.values().get(0), test));
    }
    return Filter.Constant.of(entry.holdsIfAbsent());
  }

  @Override
  public Filter text(Filter.Text search) {
    Filter.Text stored = search;
    for (int position = search.textColumns().size() - 1; position >= 0; position--) {
      int id = search.textColumns().get(position);
      if (added.contains(id)) {
        stored =
            stored.withConstant(
                position,
                defaults.get(id) instanceof Value.Bytes bytes
                    ? new String(bytes.value(), UTF_8)
                    : null);
      }
    }
    return stored;
  }

  @Override
  public Filter rows(Filter.Rows rows) {
    return rows;
  }
}
