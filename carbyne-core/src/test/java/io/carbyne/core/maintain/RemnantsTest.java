package io.carbyne.core.maintain;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.log.TableFolder;
import io.carbyne.core.meta.CleanOptions;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.stream.NamedStreams;
import io.carbyne.core.testing.TestTables;
import io.carbyne.core.txn.Table;
import io.carbyne.core.txn.Tags;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RemnantsTest {
  @TempDir Path parent;

  @Test
  void eachPlaceIsNamedUntilItsRemedyRemovesIt() {
    Table table = TestTables.create(parent, TableDefinition.of(TestTables.IDS));
    TestTables.append(table, TestTables.ids(0, 10));
    NamedStreams streams = new NamedStreams(table);
    streams.start("plain", "topic");
    table
        .storage()
        .createIfAbsent(streams.start("counting", "topic").checkpoint() + "/state/0", new byte[1]);
    new Tags(table).create("audit", table.snapshot(), false);
    StagingFolder staging =
        new StagingFolder(table.storage(), TableFolder.stagingFolder("job", UUID.randomUUID()));
    String pending = StagingFolder.nameOf(1, "writer");
    table.storage().createIfAbsent(staging.pathOf(pending) + "/rows", new byte[1]);
    TestTables.delete(table, TestTables.between(3, 4));
    Cleaner.clean(table, Tasks.IN_THREAD, CleanOptions.FORCED);
    assertThat(String.join("\n", Remnants.in(table)))
        .hasLineCount(4)
        .contains("deleted rows", "tag audit", "stream counting", staging.path());

    new Compactor(table, Tasks.IN_THREAD, Map.of()).purge();
    new Tags(table).drop("audit", false);
    streams.drop("counting");
    staging.abandon(List.of(pending));
    assertThat(Remnants.in(table)).isEmpty();

    table.storage().createIfAbsent(TableFolder.DAMAGED + "/repair/entry", new byte[1]);
    assertThat(Remnants.in(table)).singleElement().asString().contains("_log/damaged");
  }
}
