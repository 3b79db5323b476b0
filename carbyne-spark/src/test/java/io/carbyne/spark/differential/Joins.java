package io.carbyne.spark.differential;

import static io.carbyne.spark.differential.Sides.checksum;

import io.carbyne.spark.differential.Sides.Pair;
import io.carbyne.spark.differential.Sides.Side;
import java.util.Locale;

/** Joins between tables. One side has few rows for each key, so that results stay small. */
record Joins(Dice dice, Conditions conditions, Sides sides) {
  Query any(Source first, Source second) {
    Pair pair = sides.comparable(first, second);
    Side left = pair.left();
    Side right = pair.right();
    String type = dice.pick("INNER", "INNER", "INNER", "LEFT", "RIGHT", "FULL", "SEMI", "ANTI");
    boolean hasRight = !type.matches("SEMI|ANTI");
    boolean leftIsFew = dice.oneIn(2);
    String from =
        "%s a %s JOIN %s b ON a.k %s b.k%s"
            .formatted(
                leftIsFew ? sides.fewForEachKey(left) : sides.many(left),
                type,
                leftIsFew ? sides.many(right) : sides.fewForEachKey(right),
                dice.pick("=", "=", "=", "=", "<=>"),
                dice.perhaps(
                    3,
                    " AND "
                        + dice.pick(
                            "a.id < b.id",
                            "a.id % 2 = b.id % 2",
                            onKey("a", left),
                            onKey("b", right))));
    String columns = hasRight ? "a.id, a.v, b.id, b.v" : "a.id, a.v";
    if (dice.oneIn(4)) {
      Source third = dice.pick(left, right).source();
      from +=
          " %s JOIN %s c ON c.k = %s.id"
              .formatted(
                  dice.pick("INNER", "LEFT", "RIGHT"),
                  sides.fewForEachKey(
                      new Side(third, third.state().column(dice.pick("id", "ref")))),
                  hasRight ? dice.pick("a", "b") : "a");
      columns += ", c.id";
    }
    String where =
        dice.perhaps(
            4,
            " WHERE "
                + (hasRight
                    ? dice.pick("a.id IS NULL", "b.id IS NULL", onKey("b", right))
                    : onKey("a", left)));
    return new Query(
        type.toLowerCase(Locale.ROOT) + " join",
        "SELECT %s FROM %s%s".formatted(pair.isSmall() ? columns : checksum(columns), from, where),
        Query.Settled.ROWS);
  }

  Query aggregated(Source first, Source second) {
    Pair pair = sides.comparable(first, second);
    return new Query(
        "aggregate of a join",
        "SELECT b.id %% 5, count(*), count(a.v), sum(a.id), max(b.id) FROM %s a %s JOIN %s b ON a.k = b.k GROUP BY 1"
            .formatted(
                sides.many(pair.left()),
                dice.pick("INNER", "LEFT", "RIGHT"),
                sides.fewForEachKey(pair.right())),
        Query.Settled.ROWS);
  }

  /** Two joins read the same rows, and the keys of one must not filter the scan of the other. */
  Query sharedScan(Source first, Source second) {
    Pair pair = sides.comparable(first, second);
    String join = "SELECT " + checksum("a.id, b.id") + " FROM shared a JOIN %s b ON a.k = b.k";
    return new Query(
        "joins that share a scan",
        "WITH shared AS %s %s UNION ALL %s"
            .formatted(
                sides.many(pair.left()),
                join.formatted(sides.fewForEachKey(pair.right())),
                join.formatted(sides.fewForEachKey(pair.right()))),
        Query.Settled.ROWS);
  }

  /** A join whose filtered side leaves few keys for the scan of the other side to look for. */
  Query onFewKeys(Source large, Source other) {
    return new Query(
        "join on few keys",
        "SELECT %s FROM %s a %s JOIN (SELECT * FROM %s WHERE %s) b ON a.%s = b.%s"
            .formatted(
                checksum("a.id, a.note"),
                large.sql(),
                dice.pick("INNER", "INNER", "RIGHT", "SEMI"),
                other.sql(),
                conditions.fewIds(other.state(), Sides.FEW),
                dice.pick("id", "ref", "grade"),
                dice.pick("id", "ref", "grade")),
        Query.Settled.ROWS);
  }

  /** The key is computed, so only Spark's runtime filter can bring its values to the scan. */
  Query onBroadcastKeys(Source large, Source other) {
    return new Query(
        "join on broadcast keys",
        "SELECT /*+ BROADCAST(b) */ %s FROM %s a JOIN (SELECT id FROM %s WHERE %s) b ON a.%s = b.id + 1"
            .formatted(
                checksum("a.id, a.grade"),
                large.sql(),
                other.sql(),
                dice.pick("grade > 8", conditions.fewIds(other.state(), 300)),
                dice.pick("id", "id", "ref")),
        Query.Settled.ROWS);
  }

  private String onKey(String alias, Side side) {
    return conditions.compare(alias + ".k", conditions.literal(side.key().field()));
  }
}
