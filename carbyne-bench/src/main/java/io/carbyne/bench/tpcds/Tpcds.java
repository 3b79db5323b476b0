package io.carbyne.bench.tpcds;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import io.carbyne.tpch.CsvTable;
import io.trino.tpcds.Table;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The 24 tables of TPC-DS, and its queries as Spark's own tests spell them. */
public final class Tpcds {
  private static final int TEMPLATES = 99;
  private static final Set<Integer> IN_TWO_PARTS = Set.of(14, 23, 24, 39);

  private Tpcds() {}

  public static List<CsvTable> tables() {
    return Table.getBaseTables().stream()
        .filter(table -> table != Table.DBGEN_VERSION)
        .<CsvTable>map(TpcdsTable::new)
        .toList();
  }

  /** The 103 names, such as {@code 3} and {@code 14a}. */
  public static List<String> queryNames() {
    return IntStream.rangeClosed(1, TEMPLATES)
        .boxed()
        .flatMap(
            number ->
                IN_TWO_PARTS.contains(number)
                    ? Stream.of(number + "a", number + "b")
                    : Stream.of(number.toString()))
        .toList();
  }

  /** The build unpacks the texts from the jar of Spark's tests. */
  public static String query(String name) {
    if (!queryNames().contains(name)) {
      throw new IllegalArgumentException(
          "TPC-DS has no query %s. Choose from 1 to 99, with a or b after 14, 23, 24 and 39."
              .formatted(name));
    }
    try {
      return Resources.toString(Resources.getResource("tpcds/q" + name + ".sql"), UTF_8)
          .replace("c_last_review_date", "c_last_review_date_sk");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
