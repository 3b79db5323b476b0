package io.carbyne.hive;

import static io.carbyne.hive.TestHive.MAP_REDUCE;
import static io.carbyne.hive.TestHive.SCANS_APART;
import static io.carbyne.hive.TestHive.run;
import static org.assertj.core.api.Assertions.assertThat;

import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.testing.SharedTable;
import io.carbyne.core.testing.TestTables;
import io.carbyne.core.txn.Table;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Hive passes filters and columns in a job's settings, where one scan could get another's. */
class SeveralScansIT {
  private static final String SCANS_SHARED = "hive.optimize.shared.work=true";

  @TempDir static Path warehouse;

  @BeforeAll
  static void register() {
    TestHive.register("everything", SharedTable.folder());
    Table few = TestTables.create(warehouse, TableDefinition.of(TestTables.IDS));
    TestTables.append(few, TestTables.ids(0, 10));
    TestHive.register("few", Path.of(few.storage().location()));
  }

  @ParameterizedTest
  @ValueSource(strings = {SCANS_SHARED, SCANS_APART, MAP_REDUCE})
  void theSidesOfASelfJoinKeepTheirOwnFiltersAndColumns(String plan) {
    String query =
        """
        SELECT a.id, a.renamed, b.widened FROM everything a JOIN everything b ON a.id + 1000 = b.id
        WHERE a.id < 3 AND b.id > 1000
        """;
    assertThat(run(query, plan)).containsExactlyInAnyOrder("1|note odd 1|1", "2|note even 2|2");
  }

  @ParameterizedTest
  @ValueSource(strings = {SCANS_SHARED, SCANS_APART, MAP_REDUCE})
  void soDoTheBranchesOfAUnion(String plan) {
    String query =
        """
        SELECT widened FROM everything WHERE id = 1
        UNION ALL SELECT id FROM few WHERE id > 7
        UNION ALL SELECT id FROM everything WHERE c_string = 'key-2207'
        """;
    assertThat(run(query, plan)).containsExactlyInAnyOrder("-999", "8", "9", "2207");
  }

  @ParameterizedTest
  @ValueSource(strings = {SCANS_SHARED, MAP_REDUCE})
  void aScanWithNoFilterDoesNotGetItsNeighbours(String plan) {
    String query =
        "SELECT a.id, b.id FROM few a FULL JOIN (SELECT id FROM few WHERE id > 7) b ON a.id = b.id";
    assertThat(run(query, plan)).hasSize(10).contains("0|NULL", "7|NULL", "9|9");
  }

  @Test
  void oneScanFeedsTwoInsertsWithDifferentFilters() {
    run("CREATE TEMPORARY TABLE low (id bigint)");
    run("CREATE TEMPORARY TABLE high (id bigint)");
    run(
        "FROM few INSERT INTO low SELECT id WHERE id < 2 INSERT INTO high SELECT id WHERE id > 8",
        "hive.stats.autogather=false");
    assertThat(run("SELECT id FROM low")).containsExactlyInAnyOrder("0", "1");
    assertThat(run("SELECT id FROM high")).containsExactly("9");
  }
}
