package io.carbyne.spark;

import static io.carbyne.spark.testing.TestSpark.rows;
import static io.carbyne.spark.testing.TestSpark.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbyne.core.catalog.TableDrop;
import io.carbyne.core.connect.Catalog;
import io.carbyne.core.connect.Warehouse;
import io.carbyne.core.testing.FaultyStorage;
import io.carbyne.format.storage.LocalStorage;
import io.carbyne.format.storage.Storage;
import io.carbyne.spark.catalyst.catalog.Metastore;
import io.carbyne.spark.catalyst.catalog.MirroredNames;
import io.carbyne.spark.table.Locations;
import io.carbyne.spark.testing.TestSpark;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.junit.jupiter.api.Test;

class UndropTest {
  private final SparkSession spark = TestSpark.fresh();

  @Test
  void aDropFreesTheFolderForAnyFormatAndIsSeenByOtherSessions() {
    spark.sql("CREATE TABLE gone USING carbyne AS SELECT 1 AS n");
    SparkSession other = TestSpark.restarted(builder -> builder);
    assertThat(rows(other, "SELECT * FROM gone")).containsExactly("1");
    SparkSession.setActiveSession(spark);
    run(
        spark,
        "DROP TABLE gone",
        "CREATE TABLE gone USING parquet AS SELECT 2 AS n",
        "DROP TABLE gone");
    SparkSession.setActiveSession(other);
    assertThatThrownBy(() -> other.sql("SELECT * FROM gone"))
        .hasMessageContaining("cannot be found");
    other.sql("UNDROP TABLE gone");
    assertThat(rows(other, "SELECT * FROM gone")).containsExactly("1");
    assertThat(TestSpark.table("gone").snapshot().version()).isEqualTo(2);
  }

  @Test
  void anOlderTableOfOneNameComesBackByItsId() {
    run(spark, "CREATE TABLE t USING carbyne AS SELECT 1 AS n", "DROP TABLE t");
    String id = spark.sql("SHOW DROPPED TABLES").first().getAs("id");
    run(spark, "CREATE TABLE t USING carbyne AS SELECT 2 AS n", "DROP TABLE t");
    spark.sql("UNDROP TABLE t WITH ID '" + id + "'");
    assertThat(rows(spark, "SELECT * FROM t")).containsExactly("1");
  }

  @Test
  void cleanUpDeletesTheDroppedTablesWhoseRetentionHasEnded() {
    run(
        spark,
        "CREATE TABLE live (n int) USING carbyne",
        "CREATE TABLE young (n int) USING carbyne",
        "DROP TABLE young",
        "CREATE TABLE old (n int) USING carbyne TBLPROPERTIES ('RETAIN_HOURS'='0')");
    // This is what a drop leaves that is killed after its commit.
    new TableDrop(TestSpark.table("old").storage()).drop();
    assertThat(rows(spark, "SHOW TABLES")).containsExactly("default|live|false");
    assertThat(rows(spark.sql("SHOW DROPPED TABLES").select("name")))
        .containsExactly("old", "young");
    spark.sql("CLEAN FILES FOR TABLE live");
    assertThat(rows(spark.sql("SHOW DROPPED TABLES").select("name"))).containsExactly("young");
    assertThat(TestSpark.warehouse().resolve("old")).doesNotExist();
  }

  @Test
  void noStorageRequestIsMadeUnderTheLockOfTheSharedCatalog() {
    spark.sql("CREATE TABLE found (n int) USING carbyne");
    SessionCatalog catalog = spark.sessionState().catalog();
    List<Boolean> locked = new ArrayList<>();
    Storage watched =
        new FaultyStorage(
            LocalStorage.at(TestSpark.warehouse()),
            (method, path, real) -> {
              locked.add(Thread.holdsLock(catalog.externalCatalog()));
              return real.get();
            });
    MirroredNames names =
        new MirroredNames(new Warehouse(watched, Locations::open), new Metastore(catalog), true);
    assertThat(names.find("default", "found")).isPresent();
    assertThat(names.open(new Catalog(), "default", "found")).isPresent();
    assertThat(locked).containsOnly(false);
  }
}
