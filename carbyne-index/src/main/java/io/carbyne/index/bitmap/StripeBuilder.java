package io.carbyne.index.bitmap;

import static java.util.Objects.requireNonNull;

import io.carbyne.api.index.IndexColumn;
import io.carbyne.api.index.IndexSource;
import io.carbyne.api.index.Key;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Gathers the terms of one run of rows in memory. */
final class StripeBuilder {
  /** The memory of a term's objects and of its entries in two maps, apart from its key. */
  private static final int BYTES_PER_TERM = 320;

  private final NavigableMap<byte[], Postings> terms = new TreeMap<>(Arrays::compareUnsigned);
  private final List<Column> columns = new ArrayList<>();
  private long bytes;

  StripeBuilder(List<IndexColumn> described) {
    described.forEach(column -> columns.add(new Column(columns.size(), column.type())));
  }

  void add(IndexSource.Row row) {
    for (Column column : columns) {
      column.add(row);
    }
  }

  long retainedBytes() {
    return bytes;
  }

  NavigableMap<byte[], Postings> terms() {
    return terms;
  }

  private Postings postingsOf(byte[] term) {
    Postings postings = terms.get(term);
    if (postings == null) {
      postings = new Postings();
      terms.put(term, postings);
      bytes += BYTES_PER_TERM + term.length;
    }
    return postings;
  }

  private void post(Postings postings, int row) {
    // The bytes count twice, since a buffer that grows by doubling may be half empty.
    bytes += 2L * postings.add(row);
  }

  /**
   * The postings of the terms with one prefix, by key. Looking up the key saves building a term for
   * most rows.
   */
  private final class Values {
    private final byte[] prefix;
    private final Map<Key, Postings> byKey = new HashMap<>();

    Values(byte[] prefix) {
      this.prefix = prefix;
      bytes += BYTES_PER_TERM + prefix.length;
    }

    Postings of(Key key) {
      Postings postings = byKey.get(key);
      if (postings == null) {
        postings = postingsOf(Terms.of(prefix, key));
        byKey.put(key, postings);
        // A map's key may be held twice.
        bytes += 2L * key.toBytes().length;
      }
      return postings;
    }
  }

  private final class Column {
    private final int position;
    private final IndexColumn.Type type;
    private final byte[] nullTerm;
    private final Values values;
    private final Map<Key, Values> valuesAtKeys = new HashMap<>();

    Column(int position, IndexColumn.Type type) {
      this.position = position;
      this.type = type;
      this.nullTerm = Terms.ofNull(position);
      this.values = new Values(Terms.beforeValues(position));
    }

    void add(IndexSource.Row row) {
      if (type != IndexColumn.Type.ARRAY && type != IndexColumn.Type.MAP) {
        Key value = row.get(position);
        post(value == null ? postingsOf(nullTerm) : values.of(value), row.number());
        return;
      }
      List<@Nullable Key> entries = row.entries(position, 0);
      if (entries == null) {
        post(postingsOf(nullTerm), row.number());
      } else if (type == IndexColumn.Type.MAP) {
        addMap(entries, requireNonNull(row.entries(position, 1)), row.number());
      } else {
        for (Key element : entries) {
          post(
              element == null ? postingsOf(Terms.ofNullElement(position)) : values.of(element),
              row.number());
        }
      }
    }

    private void addMap(List<@Nullable Key> keys, List<@Nullable Key> mapped, int row) {
      for (int i = 0; i < keys.size(); i++) {
        Key key = keys.get(i);
        if (key == null) {
          post(postingsOf(Terms.ofNullElement(position)), row);
          continue;
        }
        Postings having = values.of(key);
        // A map may repeat a key, and only the first counts.
        if (!having.endsWith(row)) {
          post(having, row);
          Key value = mapped.get(i);
          post(
              value == null ? postingsOf(Terms.ofNullAt(position, key)) : valuesAt(key).of(value),
              row);
        }
      }
    }

    private Values valuesAt(Key key) {
      return valuesAtKeys.computeIfAbsent(
          key, added -> new Values(Terms.beforeValuesAt(position, added)));
    }
  }
}
