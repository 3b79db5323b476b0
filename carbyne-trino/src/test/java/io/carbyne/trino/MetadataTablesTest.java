package io.carbyne.trino;

import static io.carbyne.trino.TestTrino.lines;
import static io.carbyne.trino.TestTrino.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbyne.core.connect.MetadataTable;
import io.carbyne.format.type.Field;
import io.trino.metadata.QualifiedObjectName;
import io.trino.spi.security.ViewExpression;
import io.trino.testing.TestingAccessControlManager;
import io.trino.testing.TestingAccessControlManager.TestingPrivilegeType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class MetadataTablesTest {
  private final TestingAccessControlManager access = TestTrino.get().getAccessControl();

  @AfterEach
  void allowEverything() {
    access.reset();
  }

  @ParameterizedTest
  @EnumSource(names = {"FILES", "PARTITIONS", "SEGMENTS"})
  void theRowsAddUpToTheTables(MetadataTable kind) {
    String live = kind == MetadataTable.SEGMENTS ? " WHERE live" : "";
    assertThat(
            lines(
                "SELECT sum(rows), sum(deleted_rows) > 0 FROM \"everything$" + kind + "\"" + live))
        .isEqualTo(lines("SELECT count(*), true FROM everything"));
  }

  @Test
  void theHistoryCanBeBoundedByVersionAndTime() {
    String history = " FROM \"everything$history\" ";
    String time =
        lines("SELECT to_iso8601(committed_at)" + history + "WHERE version = 2").getFirst();

    assertThat(lines("SELECT version" + history + "WHERE version IN (1, 3) ORDER BY 1"))
        .containsExactly("1", "3");
    assertThat(
            lines(
                "SELECT version"
                    + history
                    + "WHERE committed_at = from_iso8601_timestamp('"
                    + time
                    + "')"))
        .contains("2");
    assertThat(lines("SELECT typeof(committed_at)" + history + "LIMIT 1"))
        .containsExactly("timestamp(3) with time zone");
    assertThatThrownBy(() -> rows("TABLE \"missing$history\""))
        .hasMessageContaining("does not exist");
  }

  @ParameterizedTest
  @EnumSource(MetadataTable.class)
  void aUserWhoMayNotReadTheTableSeesNothing(MetadataTable kind) {
    String query = "TABLE \"everything$" + kind + "\"";
    assertThat(TestTrino.get().execute(query).getColumnNames())
        .isEqualTo(kind.schema().fields().stream().map(Field::name).toList());

    access.deny(
        TestingAccessControlManager.privilege("everything", TestingPrivilegeType.SELECT_COLUMN));

    assertThatThrownBy(() -> rows(query)).hasMessageContaining("Access Denied");
  }

  @Test
  void norDoesOneFromWhomRowsOrValuesAreHidden() {
    QualifiedObjectName table = new QualifiedObjectName("carbyne", "default", "everything");
    String user = TestTrino.get().getDefaultSession().getUser();

    access.rowFilter(table, user, ViewExpression.builder().expression("id < 5").build());
    assertThatThrownBy(() -> rows("TABLE \"everything$partitions\""))
        .hasMessageContaining("Access Denied");

    access.reset();
    access.columnMask(table, "id", user, ViewExpression.builder().expression("NULL").build());
    assertThatThrownBy(() -> rows("TABLE \"everything$partitions\""))
        .hasMessageContaining("Access Denied");
  }
}
