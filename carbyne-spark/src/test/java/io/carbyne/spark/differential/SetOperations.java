package io.carbyne.spark.differential;

import io.carbyne.spark.differential.Sides.Pair;

/** Unions, intersections and differences of two tables' keys. */
record SetOperations(Dice dice, Sides sides) {
  Query any(Source first, Source second) {
    Pair pair = sides.ofOneType(first, second);
    String operator = dice.pick("UNION", "INTERSECT", "EXCEPT");
    String columns = dice.pick("k, 0 AS tag", "k, id % 2 AS tag");
    String set =
        "SELECT %1$s FROM %2$s %3$s%4$s SELECT %1$s FROM %5$s"
            .formatted(
                columns,
                sides.many(pair.left()),
                operator,
                dice.perhaps(3, " ALL"),
                dice.oneIn(2) ? sides.fewForEachKey(pair.right()) : sides.many(pair.right()));
    // Any spelling could stand for a collated key.
    String key = pair.left().key().field().isCollated() ? "lower(k)" : "k";
    if (dice.oneIn(3)) {
      return new Query(
          operator,
          "SELECT %s, tag FROM (%s) ORDER BY 1 DESC, 2 LIMIT 30".formatted(key, set),
          Query.Settled.ORDER);
    }
    String results = key + ", tag";
    return new Query(
        operator,
        "SELECT %s FROM (%s)".formatted(pair.isSmall() ? results : Sides.checksum(results), set),
        Query.Settled.GROUPS);
  }
}
