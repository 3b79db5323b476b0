package io.carbyne.cli.sql;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.jline.reader.Candidate;
import org.jline.reader.Completer;
import org.jline.reader.LineReader;
import org.jline.reader.ParsedLine;

/** Completes keywords, the tables of the current database, and their columns. */
final class SqlCompleter implements Completer {
  /** With more tables than this, only those named in the statement are opened for their columns. */
  private static final int MAX_TABLES_TO_OPEN = 30;

  private static final List<String> DIALECT_KEYWORDS =
      List.of("CARBYNE", "CARBONDATA", "SORT_COLUMNS", "SORT_SCOPE");

  private final SparkSession spark;

  SqlCompleter(SparkSession spark) {
    this.spark = spark;
  }

  @Override
  public void complete(LineReader reader, ParsedLine line, List<Candidate> candidates) {
    words(line.line(), line.word()).forEach(word -> candidates.add(new Candidate(word)));
  }

  /** Returns the words that start with the prefix. Keywords follow the prefix's letter case. */
  Set<String> words(String statement, String prefix) {
    boolean lowerCase = !prefix.equals(prefix.toUpperCase(Locale.ROOT));
    Stream<String> keywords =
        Stream.concat(column("SELECT keyword FROM sql_keywords()", 0), DIALECT_KEYWORDS.stream())
            .map(keyword -> lowerCase ? keyword.toLowerCase(Locale.ROOT) : keyword);
    Set<String> words = new TreeSet<>();
    Stream.concat(keywords, names(statement))
        .filter(word -> word.regionMatches(true, 0, prefix, 0, prefix.length()))
        .map(SqlCompleter::quoteIfNeeded)
        .forEach(words::add);
    return words;
  }

  private Stream<String> names(String statement) {
    List<String> tables = column("SHOW TABLES", 1).toList();
    Set<String> typed = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    typed.addAll(List.of(statement.split("(?U)\\W+", -1)));
    List<String> named = tables.stream().filter(typed::contains).toList();
    List<String> opened = named.isEmpty() && tables.size() <= MAX_TABLES_TO_OPEN ? tables : named;
    return Stream.concat(tables.stream(), opened.stream().flatMap(this::columnsOf));
  }

  private Stream<String> columnsOf(String table) {
    try {
      return Arrays.stream(spark.table(quoteIfNeeded(table)).columns());
    } catch (Exception e) {
      // A damaged table must not break completion. Querying the table shows the error.
      return Stream.empty();
    }
  }

  private Stream<String> column(String sql, int index) {
    return spark.sql(sql).collectAsList().stream().map(row -> row.getString(index));
  }

  private static String quoteIfNeeded(String name) {
    return name.matches("\\w+") ? name : "`" + name.replace("`", "``") + "`";
  }
}
