package io.carbyne.core.model;

import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** One row of the model. Its partition follows from its id. */
record Row(long id, long amount, @Nullable Long extra) {
  static final int AMOUNTS = 5;

  static List<Row> between(long from, long to) {
    return LongStream.range(from, to).mapToObj(id -> new Row(id, id * 7 % AMOUNTS, id)).toList();
  }

  long part() {
    return id % 2;
  }

  Row updated() {
    return new Row(id, (amount + 1) % AMOUNTS, extra);
  }
}
