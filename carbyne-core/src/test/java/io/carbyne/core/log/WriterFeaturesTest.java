package io.carbyne.core.log;

import static io.carbyne.core.testing.TestTables.IDS;
import static io.carbyne.core.testing.TestTables.append;
import static io.carbyne.core.testing.TestTables.files;
import static io.carbyne.core.testing.TestTables.ids;
import static io.carbyne.core.testing.TestTables.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.maintain.Cleaner;
import io.carbyne.core.meta.CleanOptions;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.meta.TableProperties;
import io.carbyne.core.testing.TestTables;
import io.carbyne.core.txn.Table;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WriterFeaturesTest {
  @Test
  void aTableThatNeedsALaterWriterIsOnlyRead(@TempDir Path folder) {
    Table table = TestTables.create(folder, TableDefinition.of(IDS));
    append(table, ids(0, 3));
    TableDefinition now = table.snapshot().definition();
    assertThatThrownBy(() -> now.withProperty(Draft.WRITER_FEATURES, "tags"))
        .hasMessageContaining("needs a dot");
    table.commit(
        "LATER",
        draft ->
            draft.define(
                now.withProperties(new TableProperties(Map.of(Draft.WRITER_FEATURES, "tags")))));
    List<Path> before = files(table);

    assertThatThrownBy(() -> append(table, ids(3, 4)))
        .hasMessageContainingAll("uses tags", "Upgrade");
    assertThatThrownBy(() -> Cleaner.clean(table, Tasks.IN_THREAD, CleanOptions.parse(List.of())))
        .hasMessageContaining("uses tags");
    assertThat(files(table)).isEqualTo(before);
    assertThat(rows(table)).isEqualTo(ids(0, 3));
  }
}
