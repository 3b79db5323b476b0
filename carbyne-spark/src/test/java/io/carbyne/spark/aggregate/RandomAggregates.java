package io.carbyne.spark.aggregate;

import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Rows of every atomic type, and seeded parts of aggregate queries over them. */
final class RandomAggregates {
  /**
   * Floats are multiples of 1/8 and large integers have one sign, so that no sum, and no overflow,
   * depends on the order of the rows.
   */
  private static final List<String> COLUMNS =
      List.of(
          "b: h % 2 = 0",
          "t: tinyint(h % 128)",
          "k: int(pmod(h, 7))",
          "i: int(h % 100000)",
          "run: int(id / 50)",
          "l: h % 10000000000",
          "huge: IF(pmod(h, 500) = 0, abs(h), pmod(h, 1000))",
          "f: float(h % 40 / 8)",
          "d: double(h % 1000 / 8)",
          "odd: elt(int(pmod(h, 5)) + 1, 'NaN', '-Infinity', '0', '-0', '1.5')::double",
          "small: (h % 10000 / 100)::decimal(6,2)",
          "price: (h % 1000000 / 100)::decimal(10,2)",
          "rate: (pmod(h, 11) / 100)::decimal(15,2)",
          "full: (pmod(h, 1000000000000000000))::decimal(18,0)",
          "wide: (h % 100000 / 1000)::decimal(38,18)",
          "vast: (abs(h)::decimal(19,0) * 1000000000000000BD)::decimal(38,3)",
          "s: elt(int(pmod(h, 6)) + 1, '', 'é', '😀', '～', 'ab', 'abc')",
          "u: concat('user ', hex(h % 9000))",
          "x: unhex(hex(pmod(h, 5)))",
          "day: date_from_unix_date(int(h % 500))",
          "ts: timestamp_micros(1698000000000000 + h % 20000000000000)",
          "wall: (TIMESTAMP_NTZ '2024-03-09 12:00:00' + make_dt_interval(0, 0, int(pmod(h, 3000))))");

  private static final List<String> EXACT =
      List.of("t", "k", "i", "l", "huge", "small", "price", "rate", "full", "wide", "vast", "st.n");
  private static final List<String> UNITS =
      List.of("minute", "hour", "day", "week", "month", "quarter", "year");

  private final Random random;

  RandomAggregates(long seed) {
    random = new Random(seed);
  }

  /** A query for the rows with these ids. One value in nine is null. */
  static String rows(int from, int to) {
    String columns =
        COLUMNS.stream()
            .map(column -> column.split(": ", 2))
            .map(
                column ->
                    "IF(pmod(xxhash64(id, '%1$s', 1), 9) = 0, NULL, %2$s) AS %1$s"
                        .formatted(
                            column[0],
                            column[1].replaceAll("\\bh\\b", "xxhash64(id, '" + column[0] + "')")))
            .collect(Collectors.joining(", "));
    return "SELECT *, IF(id %% 13 = 0, NULL, named_struct('n', k + 1, 'tag', s)) AS st FROM (SELECT id, %s FROM range(%s, %s, 1, 2))"
        .formatted(columns, from, to);
  }

  String key() {
    return switch (random.nextInt(9)) {
      case 0 -> "date_trunc('%s', %s)".formatted(pick(UNITS), pick("ts", "ts", "wall", "day"));
      case 1 ->
          pick(
              "year(day)",
              "month(ts)",
              "hour(ts)",
              "minute(wall)",
              "to_date(ts)",
              "trunc(day, 'MM')",
              "weekday(day)",
              "weekofyear(ts)");
      case 2 ->
          pick(
              "i % 10",
              "l div 1000000000",
              "t + t",
              "int(price)",
              "price * rate",
              "upper(s)",
              "substr(u, 1, 6)",
              "100 div k");
      case 3 ->
          pick(
              "CASE WHEN %s THEN 'yes' WHEN k > 3 THEN s END".formatted(condition()),
              "coalesce(s, u)",
              "(" + condition() + ")");
      default ->
          pick(
              "b", "t", "k", "run", "l", "f", "odd", "rate", "wide", "s", "u", "x", "day",
              "st.tag");
    };
  }

  String measure() {
    String filter = random.nextInt(8) == 0 ? " FILTER (WHERE " + condition() + ")" : "";
    return switch (random.nextInt(8)) {
          case 0 -> pick("count(*)", "count(" + key() + ")", "count(" + number() + ")");
          case 1 -> pick("min", "max") + "(" + key() + ")";
          case 2 ->
              pick("min", "max")
                  + "("
                  + pick(number(), "price / (k + 1.5)", "i / k", "double(wide)", "float(l)")
                  + ")";
          case 3, 4 ->
              "avg("
                  + pick(
                      "t",
                      "i",
                      "l",
                      "f",
                      "d",
                      "small",
                      "price",
                      "rate",
                      "full",
                      "wide",
                      "price * rate",
                      "k * 2")
                  + ")";
          default -> "sum(" + number() + ")";
        }
        + filter;
  }

  private String number() {
    return switch (random.nextInt(10)) {
      case 0, 1 ->
          "%s %s %s"
              .formatted(pick(EXACT), pick("+", "*"), pick(EXACT))
              .replaceAll(
                  "(huge|vast|full) \\* (t|i|l|small|price|wide)\\b|\\b(t|i|l|small|price|wide) \\* (huge|vast|full)",
                  "abs($0)")
              .replaceAll("\\bl \\* l\\b", "abs($0)");
      case 2 ->
          pick(
              "price * (1 - rate)",
              "price * (1 - rate) * (1 + rate)",
              "-small",
              "abs(t)",
              "i - l",
              "d * f - 0.5D",
              "wide - price");
      case 3 ->
          "CASE WHEN %s THEN %s %s END"
              .formatted(condition(), pick(EXACT), pick("", "ELSE 0", "ELSE k"));
      case 4 ->
          pick(
              "IF(k <> 0, i div k, 0)",
              "i % k",
              "price / rate",
              "small / -3",
              "price / (k - 7.5)",
              "try_add(t, t)",
              "coalesce(i, k, 1)",
              "int(b)",
              "price::decimal(8,1)",
              "smallint(i)",
              "wide::decimal(10,1)",
              "bigint(wide)");
      case 5 -> pick("f", "d", "odd");
      default -> pick(EXACT);
    };
  }

  String condition() {
    return switch (random.nextInt(7)) {
      case 0 -> "(%s %s %s)".formatted(condition(), pick("AND", "OR"), condition());
      case 1 -> "NOT " + condition();
      default ->
          pick(
              "b",
              "k = 3",
              "k IN (1, 2, NULL)",
              "t < k",
              "i + k > 500",
              "s LIKE 'ab%'",
              "s > 'abc'",
              "s IN ('é', '')",
              "u LIKE '%1%A'",
              "s < u",
              "price > small",
              "wide <= rate",
              "odd >= d",
              "odd = 0",
              "day IS NULL",
              "k <=> st.n - 1",
              "year(day) = 1970",
              "run BETWEEN 20 AND 90",
              "(k > 0 AND 10 div k > 2)",
              "ts >= TIMESTAMP '2023-10-01 00:00:00'");
    };
  }

  /** From the least to the most of them, and none twice. */
  List<String> some(int least, int most, Supplier<String> part) {
    return Stream.generate(part).limit(random.nextInt(least, most + 1)).distinct().toList();
  }

  boolean oneIn(int times) {
    return random.nextInt(times) == 0;
  }

  String pick(String... choices) {
    return pick(List.of(choices));
  }

  <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** A query on the table {@code @}. */
  static String query(List<String> keys, List<String> measures, String condition) {
    String groups =
        IntStream.rangeClosed(1, keys.size())
            .mapToObj(Integer::toString)
            .collect(Collectors.joining(", "));
    return "SELECT %s FROM @%s%s"
        .formatted(
            Stream.concat(keys.stream(), measures.stream()).collect(Collectors.joining(", ")),
            condition.isEmpty() ? "" : " WHERE " + condition,
            keys.isEmpty() ? "" : " GROUP BY " + groups);
  }
}
