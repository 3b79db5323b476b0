package io.carbyne.spark.differential;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.spark.catalyst.shim.Scala;
import io.carbyne.spark.data.SparkTypes;
import io.carbyne.spark.testing.TestSpark;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.awaitility.Awaitility;

/**
 * Two sessions in which a table's name means a Carbyne table and a view of plain rows, and the
 * journal of what ran in the first.
 */
final class Twins implements AutoCloseable {
  /** A view that both sessions see, of rows that are about to be written. */
  static final String BATCH = "global_temp.batch";

  private final SparkSession ours = TestSpark.fresh().newSession();
  private final SparkSession plain = ours.newSession();
  private final List<String> journal = new ArrayList<>();
  private final Map<String, Object> settings = new TreeMap<>();
  private final Tally tally;
  private String lastStatement = "";

  Twins(Tally tally) {
    this.tally = tally;
    for (SparkSession session : List.of(ours, plain)) {
      // Spark describes each query for a user interface, which the tests do not have.
      session.conf().set("spark.sql.ui.explainMode", "simple");
      // Otherwise each session's tasks compile their code anew, and look for classes by RPC.
      session.conf().set("spark.sql.artifact.isolation.enabled", false);
    }
    SparkSession.setActiveSession(ours);
    ours.conf().set("spark.sql.shuffle.partitions", 2);
    plain.conf().set("spark.sql.lightweightPlanChangeValidation", false);
    plain.conf().set("spark.sql.codegen.wholeStage", false);
    compilePlainQueries(false);
    plain.conf().set("spark.sql.adaptive.enabled", false);
    plain.conf().set("spark.sql.autoBroadcastJoinThreshold", -1);
    plain.conf().set("spark.sql.shuffle.partitions", 1);
    // Spark cannot rename the constraints of a checkpoint that has lost a column, in a union.
    plain.conf().set("spark.sql.constraintPropagation.enabled", false);
  }

  /** Each query runs once, so compiling it pays only over many rows. */
  void compilePlainQueries(boolean compiles) {
    plain.conf().set("spark.sql.codegen.factoryMode", compiles ? "FALLBACK" : "NO_CODEGEN");
  }

  /** Runs a statement on Carbyne's tables. */
  List<Row> run(String kind, String statement) {
    journal.add(statement + ";");
    lastStatement = statement;
    tally.statement(kind);
    return ours.sql(statement).collectAsList();
  }

  /** The ids of the segments whose status matches a pattern, highest first. */
  List<String> segments(String table, String status) {
    return ours.sql("SHOW SEGMENTS FOR TABLE " + table).collectAsList().stream()
        .filter(segment -> segment.getString(1).matches(status))
        .map(segment -> segment.getString(0))
        .toList();
  }

  Dataset<Row> plain(String query) {
    Dataset<Row> rows = plain.sql(PlainSql.of(query));
    assertThat(Scala.list(rows.queryExecution().analyzed().collectLeaves()))
        .as("what the plain twin of %s reads", query)
        .noneMatch(DataSourceV2Relation.class::isInstance);
    return rows;
  }

  Dataset<Row> frame(List<Field> fields, List<Row> rows) {
    return plain.createDataFrame(rows, SparkTypes.inQueries(new Schema(fields)));
  }

  /** Makes these the rows of {@link #BATCH}, which so many tasks then read. */
  void offer(List<Field> fields, List<Row> rows, int tasks) {
    plain.conf().set("spark.sql.leafNodeDefaultParallelism", tasks);
    frame(fields, rows).localCheckpoint().createOrReplaceGlobalTempView("batch");
    note("-- %s has %s rows in %s tasks".formatted(BATCH, rows.size(), tasks));
  }

  /** A setting that can change an answer. */
  void setInBoth(String key, Object value) {
    plain.conf().set(key, value.toString());
    set(key, value);
  }

  void set(String key, Object value) {
    if (!value.equals(settings.put(key, value))) {
      ours.conf().set(key, value.toString());
      note("SET %s = %s;".formatted(key, value));
    }
  }

  Map<String, Object> settings() {
    return Collections.unmodifiableMap(settings);
  }

  Dataset<Row> ours(String query) {
    return ours.sql(query);
  }

  String lastStatement() {
    return lastStatement;
  }

  String explainLastStatement() {
    try {
      return ours.sql("EXPLAIN " + lastStatement).first().getString(0);
    } catch (Exception e) {
      return "The statement has no plan: " + e;
    }
  }

  /** Waits until a table's streams have read what there is. */
  void awaitStreams(String table) {
    List<Row> streams =
        Awaitility.await()
            .atMost(Duration.ofMinutes(5))
            .pollInSameThread()
            .until(
                () -> ours.sql("SHOW STREAMS ON TABLE " + table).collectAsList(),
                shown -> shown.stream().noneMatch(stream -> stream.getString(1).equals("RUNNING")));
    assertThat(streams).noneMatch(stream -> stream.getString(1).equals("FAILED"));
  }

  void note(String line) {
    journal.add(line);
  }

  String journal() {
    return String.join("\n", journal);
  }

  @Override
  public void close() {
    plain.catalog().dropGlobalTempView("batch");
    Scala.list(plain.sparkContext().getPersistentRDDs().values())
        .forEach(rows -> rows.unpersist(false));
  }
}
