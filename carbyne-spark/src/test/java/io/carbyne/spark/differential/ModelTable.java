package io.carbyne.spark.differential;

import io.carbyne.format.type.Field;
import io.carbyne.spark.testing.TestSpark;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * The plain twin of a Carbyne table. Its rows come from Spark's queries on plain rows alone; all it
 * learns from Carbyne is the number under which to file each version.
 */
final class ModelTable {
  private final Twins twins;
  private final String name;
  private final List<Level> levels;
  private final NavigableMap<Long, State> versions = new TreeMap<>();
  private boolean large;
  private long idBound;

  /** The Carbyne table must have just been created. */
  ModelTable(Twins twins, String name, List<Field> fields, List<Level> levels, boolean large) {
    this.twins = twins;
    this.name = name;
    this.levels = levels;
    this.large = large;
    commit(new State(fields, twins.frame(fields, List.of()), 0, List.of()));
  }

  String name() {
    return name;
  }

  List<Level> levels() {
    return levels;
  }

  boolean isPartitionedBy(Field field) {
    return levels.stream().anyMatch(level -> level.fieldId() == field.id());
  }

  /** Whether loads should keep it at a size where joins and scans take other paths. */
  boolean isLarge() {
    return large;
  }

  void stopBeingLarge() {
    large = false;
  }

  State state() {
    return versions.lastEntry().getValue();
  }

  /** Those that clean-up has not passed. */
  NavigableMap<Long, State> versions() {
    return versions;
  }

  /** Above every id that the table has had. */
  long idBound() {
    return idBound;
  }

  long[] newIds(int count) {
    idBound += count;
    return LongStream.range(idBound - count, idBound).toArray();
  }

  /** Follows a statement that left the rows of this query on the plain tables. */
  void become(String query) {
    become(state(), query);
  }

  void become(State shape, String query) {
    // In one partition, so that no query on it needs a shuffle.
    Dataset<Row> rows = twins.plain(query).coalesce(1).localCheckpoint(false);
    commit(new State(shape.fields(), rows, rows.queryExecution().toRdd().count(), shape.derived()));
  }

  /** Follows a statement that changed no row. */
  void stay() {
    commit(state());
  }

  void commit(State state) {
    long version = TestSpark.table(name).snapshot().version();
    versions.put(version, state);
    state.rows().createOrReplaceTempView(name);
    state.rows().createOrReplaceTempView(PlainSql.viewOf(name, version));
    twins.note("-- %s has %s rows at version %s".formatted(name, state.count(), version));
  }

  /** A query for the rows that remain without those whose ids another query gives. */
  String without(String query) {
    return "SELECT * FROM %s kept ANTI JOIN (%s) gone ON kept.id = gone.id".formatted(name, query);
  }
}
